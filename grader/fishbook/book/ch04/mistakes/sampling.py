"""What goes wrong in sample_batch. Most wrong batches are named by the rules in batches.py."""

import numpy as np

from fishbook.authoring import Array

from ..checks import sample_batch


@sample_batch.mistake("This always takes the first rows. Nothing is random.")
def first_rows(x: Array, t: Array, batch_size: int) -> tuple[Array, Array]:
    return x[:batch_size], t[:batch_size]


@sample_batch.mistake("The set's size and the batch size have changed places.")
def arguments_swapped(x: Array, t: Array, batch_size: int) -> tuple[Array, Array]:
    rows = np.random.choice(batch_size, len(x))
    return x[rows], t[rows]


@sample_batch.mistake("t comes back whole. Take the same rows from it as from x.")
def whole_t(x: Array, t: Array, batch_size: int) -> tuple[Array, Array]:
    rows = np.random.choice(len(x), batch_size)
    return x[rows], t


@sample_batch.mistake("Only one row is picked. How many should there be?")
def one_row(x: Array, t: Array, batch_size: int) -> tuple[Array, Array]:
    row = np.random.choice(len(x))
    return x[row], t[row]
