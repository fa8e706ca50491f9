"""Mistakes in reshaping arrays, and in picking elements from them."""

from typing import Any

import numpy as np

from fishbook.authoring import Array

from ..checks import flatten_images, keep_above, pick_per_row, to_one_hot


@flatten_images.mistake("All the images end up in one long row. Each needs a row of its own.")
def all_in_one_row(images: Array) -> Array:
    return images.flatten()


@flatten_images.mistake("The two sizes are swapped. The number of images comes first.")
def sizes_swapped(images: Array) -> Array:
    return images.reshape(-1, len(images))


@flatten_images.mistake("Each row of each image is a row here. A whole image should be.")
def keeps_image_rows(images: Array) -> Array:
    return images.reshape(-1, images.shape[2])


@flatten_images.mistake("Each image is read column by column, not row by row.")
def by_columns(images: Array) -> Array:
    return images.transpose(0, 2, 1).reshape(len(images), -1)


@flatten_images.mistake("This fits 28 by 28 images only. Take the sizes from images.shape.")
def fixed_size(images: Array) -> Array:
    return images.reshape(-1, 784)


@pick_per_row.mistake("With `:` for the rows, every label picks a whole column. Number the rows.")
def whole_columns(scores: Array, labels: Array) -> Array:
    return scores[:, labels]


@pick_per_row.mistake("A single index picks whole rows. Give two: one for rows and one for columns.")
def whole_rows(scores: Array, labels: Array) -> Array:
    return scores[labels]


@pick_per_row.mistake("The labels pick rows here. The row index comes first.")
def indices_swapped(scores: Array, labels: Array) -> Array:
    return scores[labels, np.arange(len(scores))]


@pick_per_row.mistake("Everything is picked from row 0. Each label has its own row.")
def first_row_only(scores: Array, labels: Array) -> Array:
    return scores[0, labels]


@pick_per_row.mistake("Each pick is one column too far left. Labels count from 0.")
def counts_from_one(scores: Array, labels: Array) -> Array:
    return scores[np.arange(len(scores)), labels - 1]


@pick_per_row.mistake("This is each row's largest element. The labels say which to pick.")
def picks_largest(scores: Array, labels: Array) -> Any:
    return scores.max(axis=1)


keep_above.edit("keeps-equal", "An element that equals the limit is kept, but should be left out.", "x >", "x >=")
keep_above.edit("keeps-below", "These are the elements below the limit. Look at the comparison.", "x >", "x <")


@keep_above.mistake("This is the mask itself. Use it as an index into x.")
def returns_mask(x: Array, limit: float) -> Array:
    return x > limit


@keep_above.mistake("The other elements become 0, but they should be left out.")
def zeroes_the_rest(x: Array, limit: float) -> Any:
    return x * (x > limit)


@keep_above.mistake("These are the positions of the elements, not their values.")
def returns_positions(x: Array, limit: float) -> Any:
    return np.where(x > limit)


keep_above.edit("ignores-limit", "This keeps everything above 0, whatever the limit is.", "x > limit", "x > 0")


@keep_above.mistake("The right elements are kept, but not in their order.", name="sorted")
def sorts(x: Array, limit: float) -> Array:
    return np.sort(x[x > limit])


@to_one_hot.mistake("With `:` for the rows, each label fills a whole column. Number the rows.", name="whole-columns")
def fills_columns(labels: Array, classes: int) -> Array:
    rows = np.zeros((len(labels), classes))
    rows[:, labels] = 1
    return rows


@to_one_hot.mistake("A single index fills whole rows. Give two: one for rows and one for columns.", name="whole-rows")
def fills_rows(labels: Array, classes: int) -> Array:
    rows = np.zeros((len(labels), classes))
    rows[labels] = 1
    return rows


to_one_hot.edit("never-set", "Every element is still 0. Is the 1 assigned with a single =?", "= 1", "== 1")


@to_one_hot.mistake("Each 1 is one column too far left. Labels count from 0.", name="counts-from-one")
def one_column_left(labels: Array, classes: int) -> Array:
    return np.eye(classes)[labels - 1]


to_one_hot.edit("stores-label", "The label itself is stored, where a 1 should be.", "= 1", "= labels")


@to_one_hot.mistake("The width comes from the labels. Take it from `classes`.")
def ignores_classes(labels: Array, classes: int) -> Any:
    return np.eye(labels.max() + 1)[labels]


@to_one_hot.mistake("There are always 10 columns. Take the number from `classes`.")
def ten_classes(labels: Array, classes: int) -> Array:
    return np.eye(10)[labels]
