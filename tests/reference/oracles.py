"""What the tests against SciPy and autograd share."""

import autograd.numpy as anp
import numpy as np
from autograd.scipy.special import logsumexp
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=25)
sizes = st.integers(2, 6)
generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def floats(bound, max_dims=3):
    return arrays.arrays(np.float64, arrays.array_shapes(max_dims=max_dims), elements=st.floats(-bound, bound))


def softmax_loss(scores, t):
    return -anp.sum(t * (scores - logsumexp(scores, axis=1, keepdims=True))) / len(scores)
