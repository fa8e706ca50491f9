"""Chapter 6: what beginners get wrong."""

from . import batch_norm_mistakes, dropout_mistakes, network_mistakes, optimizer_mistakes
from .checks import he_weights, weight_decay, xavier_weights

__all__ = ["batch_norm_mistakes", "dropout_mistakes", "network_mistakes", "optimizer_mistakes"]

for exercise, gain in ((xavier_weights, 1), (he_weights, 2)):
    slip, STD, SIZES = exercise.slip, f"np.sqrt({gain} / input_size)", "randn(input_size, output_size)"
    slip("not-scaled", "The standard deviation is 1. Scale the random numbers.", (STD, "1"))
    slip("fixed-scale", "The standard deviation is 0.01 for any size. It should depend on input_size.", (STD, "0.01"))
    slip("no-root", "The weights are scaled by the variance. Scale them by its square root.", ("np.sqrt", ""))
    slip("scale-inverted", "The weights grow with input_size, but should shrink. Look at * and /.", (" * ", " / "))
    slip("uses-outputs", "The scale comes from output_size. A neuron adds up its inputs.", ("/ input", "/ output"))
    slip("floor-division", "Every weight is 0. Does // round the fraction down?", (" / ", " // "))
    slip("uniform", "The numbers are spread evenly. np.random.rand is not np.random.randn.", ("randn", "rand"))
    slip(
        "transposed",
        "The shape is (output_size, input_size). Turn it round.",
        (SIZES, "randn(output_size, input_size)"),
    )
    slip("one-number", "This is the standard deviation alone. Return the weights.", (f"np.random.{SIZES} * ", ""))
    slip(
        "uses-both-sizes",
        "The scale comes from both sizes, as in Glorot's paper. Here only input_size counts.",
        (STD, "np.sqrt(2 / (input_size + output_size))"),
    )
    slip(
        "same-every-time",
        "Two calls give the same numbers. Is the seed set inside the function?",
        ("np.random.", "np.random.RandomState(0)."),
    )
xavier_weights.slip("is-he", "These are He's weights, with twice the variance that Xavier's have.", ("1 /", "2 /"))
he_weights.slip("is-xavier", "These are Xavier's weights. For ReLU, the variance is twice as large.", ("2 /", "1 /"))
he_weights.slip("two-outside-root", "The 2 belongs inside the square root.", ("np.sqrt(2", "2 * np.sqrt(1"))

slip, PULL, IS_W = weight_decay.slip, "weight_decay_lambda * W", 'key.startswith("W")'
slip("no-half", "The penalty is twice too large. Its 0.5 cancels the 2 in the slope of a square.", ("0.5 * ", ""))
slip("penalty-without-lambda", "The penalty is not scaled by lambda.", ("0.5 * weight_decay_lambda", "0.5"))
slip("not-squared", "The penalty adds up the weights themselves. Square them first.", ("W**2", "W"))
slip("times-two", "The weights are doubled, not squared. A power is written **.", ("W**2", "W * 2"))
slip("absolute", "The penalty adds up the sizes of the weights. It should add up their squares.", ("W**2", "abs(W)"))
slip("square-of-sum", "The sum is squared. Square each weight first, then add.", ("np.sum(W**2)", "np.sum(W) ** 2"))
slip(
    "root", "The penalty has a square root in it. The sum of squares needs none.", ("np.sum(W**2)", "np.linalg.norm(W)")
)
slip("mean", "The squares are averaged, but should be added up.", ("np.sum", "np.mean"))
slip(
    "last-weight-only",
    "Only the last W is in the penalty. Is it = where it should be +=?",
    ("weights.values()", "[*weights.values()][-1:]"),
)
slip("two-weights-only", "Only W1 and W2 count. Take every key that starts with W.", (IS_W, 'key in ("W1", "W2")'))
slip("everything", "Biases, gammas and betas are penalized too. Look at each key's first letter.", (IS_W, "True"))
slip("gammas", "The gammas are penalized too. Take only the keys that start with W.", (IS_W, 'key[0] != "b"'))
slip("gradient-halved", "The gradient still has the 0.5. The slope of W squared is 2 W.", (PULL, f"0.5 * {PULL}"))
slip("gradient-doubled", "The gradient has a 2 in it, which the penalty's 0.5 cancels.", (PULL, f"2 * {PULL}"))
slip("gradient-sign", "The gradient has a minus. It is the optimizer that subtracts it.", (PULL, f"-{PULL}"))
slip("gradient-without-lambda", "The gradient is W itself. Where is lambda?", (PULL, "W"))
slip("gradient-squared", "The gradient has W squared. What is the slope of a square?", (PULL, f"{PULL}**2"))
slip(
    "pair-swapped",
    "The gradients come first. Return (penalty, grads).",
    ("return penalty, {", "return {"),
    ("in weights.items()}", "in weights.items()}, penalty"),
)
slip(
    "penalty-only",
    "Only the penalty comes back. Return a pair: (penalty, grads).",
    ("return penalty, ", "return penalty  # "),
)
slip(
    "changes-params",
    "The weights themselves are scaled. *= changes the caller's array.",
    (PULL, "np.multiply(W, weight_decay_lambda, out=W)"),
)
