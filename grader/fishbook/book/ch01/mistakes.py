"""Chapter 1: what beginners get wrong."""

from .checks import (
    flatten_images,
    keep_above,
    pick_per_row,
    plot_sin_cos,
    scale_and_shift,
    show_digit,
    squared_difference,
    to_one_hot,
    weighted_sums,
)

slip, SQUARE = squared_difference.slip, "(x - y) ** 2"
slip("doubles", "The difference is doubled, not squared. How many stars make a power?", (SQUARE, "(x - y) * 2"))
slip("not-squared", "This is the plain difference. It still has to be squared.", (SQUARE, "x - y"))
slip("not-squared", "This is the size of the difference. It still has to be squared.", (SQUARE, "abs(x - y)"))
slip("no-brackets", "Only y is squared, because ** is worked out before -.", (SQUARE, "x - y**2"))
slip("squares-first", "x and y are each squared before the subtraction. Which comes first?", (SQUARE, "x**2 - y**2"))
slip("adds", "This is the square of the sum, not of the difference.", ("x - y", "x + y"))
slip("sums", "The squares are added up into one number. Keep one for each element.", (SQUARE, f"np.sum({SQUARE})"))

slip, COLUMN = scale_and_shift.slip, "scales.reshape(-1, 1)"
slip(
    "scales-columns",
    "The scales act on the columns, because shapes line up from the right. Which shape gives one number per row?",
    (COLUMN, "scales"),
)
slip("shifts-rows", "The shifts are added row by row, but each belongs to a column.", ("+ shifts", "+ shifts[:, None]"))
slip(
    "axes-swapped",
    "The scales act on the columns and the shifts on the rows. It should be the other way round.",
    (f"{COLUMN} + shifts", "scales + shifts[:, None]"),
)
slip(
    "shifts-first", "The shifts are scaled too. Add them last.", (f"x * {COLUMN} + shifts", f"(x + shifts) * {COLUMN}")
)
slip("no-shift", "The rows are scaled, but the shifts are never added.", (" + shifts", ""))
slip("no-scale", "The shifts are added, but the rows are never scaled.", (f" * {COLUMN}", ""))
slip(
    "matrix-product", "This is a matrix product with scales. Multiply element by element.", (f"* {COLUMN}", "@ scales")
)

slip, ROWS = flatten_images.slip, "reshape(len(images), -1)"
slip("all-in-one-row", "All the images end up in one long row. Each needs a row of its own.", (ROWS, "flatten()"))
slip(
    "sizes-swapped",
    "The two sizes are swapped. The number of images comes first.",
    ("len(images), -1", "-1, len(images)"),
)
slip(
    "keeps-image-rows",
    "Each row of each image is a row here. A whole image should be.",
    (ROWS, "reshape(-1, images.shape[2])"),
)
slip("by-columns", "Each image is read column by column, not row by row.", (ROWS, f"transpose(0, 2, 1).{ROWS}"))
slip("fixed-size", "This fits 28 by 28 images only. Take the sizes from images.shape.", (ROWS, "reshape(-1, 784)"))

slip, INDEX = pick_per_row.slip, "[np.arange(len(scores)), labels]"
slip(
    "whole-columns", "With `:` for the rows, every label picks a whole column. Number the rows.", (INDEX, "[:, labels]")
)
slip("whole-rows", "A single index picks whole rows. Give two: one for rows and one for columns.", (INDEX, "[labels]"))
slip(
    "indices-swapped",
    "The labels pick rows here. The row index comes first.",
    (INDEX, "[labels, np.arange(len(scores))]"),
)
slip("first-row-only", "Everything is picked from row 0. Each label has its own row.", (INDEX, "[0, labels]"))
slip("counts-from-one", "Each pick is one column too far left. Labels count from 0.", ("labels]", "labels - 1]"))
slip("picks-largest", "This is each row's largest element. The labels say which to pick.", (INDEX, ".max(axis=1)"))

slip, KEPT = keep_above.slip, "x[x > limit]"
slip("keeps-equal", "An element that equals the limit is kept, but should be left out.", ("x > limit", "x >= limit"))
slip("keeps-below", "These are the elements below the limit. Look at the comparison.", ("x > limit", "x < limit"))
slip("returns-mask", "This is the mask itself. Use it as an index into x.", (KEPT, "x > limit"))
slip("zeroes-the-rest", "The other elements become 0, but they should be left out.", (KEPT, "x * (x > limit)"))
slip("returns-positions", "These are the positions of the elements, not their values.", (KEPT, "np.where(x > limit)"))
slip("ignores-limit", "This keeps everything above 0, whatever the limit is.", ("x > limit", "x > 0"))
slip("sorted", "The right elements are kept, but not in their order.", (KEPT, f"np.sort({KEPT})"))

slip = weighted_sums.slip
slip("elementwise", "This multiplies element by element, which is not the matrix product.", ("x @ W", "x * W"))
slip("order", "The factors are in the wrong order. For matrices, the order matters.", ("x @ W", "W @ x"))
slip("transposes-W", "W is transposed, but it already has the right shape.", ("x @ W", "x @ W.T"))
slip("transposes-x", "x is transposed, but it already has the right shape.", ("x @ W", "x.T @ W"))

slip, PLACES = to_one_hot.slip, "rows[np.arange(len(labels)), labels]"
slip(
    "whole-columns",
    "With `:` for the rows, each label fills a whole column. Number the rows.",
    (PLACES, "rows[:, labels]"),
)
slip(
    "whole-rows",
    "A single index fills whole rows. Give two: one for rows and one for columns.",
    (PLACES, "rows[labels]"),
)
slip("never-set", "Every element is still 0. Is the 1 assigned with a single =?", ("] = 1", "] == 1"))
slip("counts-from-one", "Each 1 is one column too far left. Labels count from 0.", ("labels] =", "labels - 1] ="))
slip("stores-label", "The label itself is stored, where a 1 should be.", ("] = 1", "] = labels"))
slip(
    "ignores-classes",
    "The width comes from the labels. Take it from `classes`.",
    ("), classes))", "), labels.max() + 1))"),
)
slip("ten-classes", "There are always 10 columns. Take the number from `classes`.", ("), classes))", "), 10))"))

# The rules of the two drawings name most faults themselves, and every entry here costs a new figure.
slip = plot_sin_cos.slip
slip(
    "labels-swapped",
    "The sine is labelled cos, and the cosine sin.",
    ("np.sin", "np.cOs"),
    ("np.cos", "np.sin"),
    ("cOs", "cos"),
)
slip("no-xs", "The lines are drawn against 0, 1, 2, ... because ax.plot was given no xs.", ("plot(x, ", "plot("))

slip = show_digit.slip
slip("by-columns", "The digit is mirrored on its diagonal. The first 28 pixels are a row.", ("(28, 28)", "(28, 28).T"))
slip("one-row", "The pixels are shown as one long row, not as a square.", ("(28, 28)", "(1, 784)"))
