"""Chapter 3: what beginners get wrong."""

import numpy as np

from .. import formulas
from ..toolbox import Array
from . import checks
from .checks import batch_accuracy, forward, identity_function, predict, relu, sigmoid, softmax, step_function

slip, STEP = step_function.slip, "np.where(x > 0, 1, 0)"
slip("one-at-zero", "It gives 1 at exactly 0, where it should give 0. Look at the comparison.", ("x > 0", "x >= 0"))
slip("inverted", "The 0s and 1s have changed places. Look at the comparison.", ("x > 0", "x <= 0"))
slip("inverted", "It gives 1 for the negative elements. Look at the comparison.", ("x > 0", "x < 0"))
slip("minus-one", "Negative elements give -1, but should give 0.", (STEP, "np.sign(x)"))
slip("minus-one", "Elements that are not positive give -1, but should give 0.", ("1, 0)", "1, -1)"))
slip("keeps-value", "Positive elements keep their value, as in ReLU, but should give 1.", ("1, 0)", "x, 0)"))
slip("keeps-negatives", "Negative elements keep their value, but should give 0.", ("1, 0)", "1, x)"))
slip(
    "threshold",
    "Elements between 0 and 1 give 0. Is the threshold 1, or is x cut to integers first?",
    ("x > 0", "x >= 1"),
)
slip(
    "whole-array", "There is one answer for the whole array. Each element needs its own.", (STEP, "int((x > 0).any())")
)

slip(
    "casts-x",
    "x itself is turned into integers. It is the comparison's result that should be.",
    (STEP, "x.astype(int)"),
)
slip("not-zero", "Negative elements give 1 too, as if the test were `!= 0`.", ("x > 0", "x != 0"))

formulas.add_formulas(sigmoid, formulas.SIGMOID, "1 / (1 + np.exp(-x))")
formulas.add_formulas(relu, formulas.RELU, "np.maximum(x, 0)")

slip = identity_function.slip
slip("constant", "This gives 1, whatever x is. The identity hands back what it was given.", ("return x", "return 1"))
slip(
    "matrix", "This is the identity matrix. The identity function hands x back.", ("return x", "return np.eye(len(x))")
)
slip("activates", "A sigmoid is applied, but x should come back as it is.", ("return x", "return sigmoid(x)"))

# forward and predict share their three layers, so they share these slips too.
LAYERS = """z1 = sigmoid(x @ network["W1"] + network["b1"])
    z2 = sigmoid(z1 @ network["W2"] + network["b2"])
    a3 = z2 @ network["W3"] + network["b3"]"""
BIAS = {n: f' + network["b{n}"]' for n in (1, 2, 3)}
LAYER_SLIPS = [
    ("no-biases", "The biases are never added.", [(bias, "") for bias in BIAS.values()]),
    *[(f"no-b{n}", f"b{n} is never added.", [(bias, "")]) for n, bias in BIAS.items()],
    ("biases-subtracted", "The biases are subtracted, but should be added.", [(" + ", " - ")]),
    (
        "bias-after-sigmoid",
        "The biases are added after the sigmoid, but belong inside it.",
        [('"] + ', '"]) + ('), ('["b3"]', '["b3"])'), ("a3 = ", "a3 = (")],
    ),
    *[
        (
            f"b{n}-after-sigmoid",
            f"b{n} is added after the sigmoid, but belongs inside it.",
            [(f"{BIAS[n]})", f"){BIAS[n]}")],
        )
        for n in (1, 2)
    ],
    ("no-activation", "The hidden layers have no sigmoid, or its result is not passed on.", [("sigmoid(", "(")]),
    ("no-first-sigmoid", "Layer 2 gets the sums of layer 1, not their sigmoid.", [("z1 = sigmoid", "z1 = ")]),
    ("no-second-sigmoid", "Layer 3 gets the sums of layer 2, not their sigmoid.", [("z2 = sigmoid", "z2 = ")]),
    ("relu", "The hidden layers use ReLU, but this network uses the sigmoid.", [("sigmoid(", "relu(")]),
    ("relu", "Layer 2 uses ReLU, but this network uses the sigmoid.", [("z2 = sigmoid", "z2 = relu")]),
    ("softmax-inside", "Layer 2 ends in a softmax, but should end in a sigmoid.", [("z2 = sigmoid", "z2 = softmax")]),
    (
        "sigmoid-on-output",
        "A sigmoid is applied to the sums of layer 3, which should have none.",
        [("a3 = ", "a3 = sigmoid("), ('"b3"]', '"b3"])')],
    ),
    (
        "skips-layer-3",
        "Layer 3 is left out: this comes from the output of layer 2.",
        [('z2 @ network["W3"] + network["b3"]', "z2")],
    ),
    (
        "skips-layer-3",
        "Layer 3 is left out: this comes from the sums of layer 2.",
        [('z2 @ network["W3"] + network["b3"]', 'z1 @ network["W2"] + network["b2"]')],
    ),
]
for exercise, body, last in [
    (forward, LAYERS.replace("a3 = ", "return identity_function(") + ")", "a3"),
    (predict, "return softmax(forward(network, x))", "softmax(a3)"),
]:
    for name, message, edits in LAYER_SLIPS:
        exercise.slip(name, message, (body, f"{LAYERS}\n    return {last}"), *edits)

forward.slip(
    "softmax-on-output", "A softmax is applied to the output. Here it stays as it is.", ("identity_function", "softmax")
)
forward.slip("wrong-bias", "Layer 3 adds the bias of layer 2.", ('"b3"', '"b2"'))
forward.slip("x-into-layer-3", "Layer 3 gets x, but should get the output of layer 2.", ("z2 @", "x @"))
forward.slip(
    "ignores-network",
    "This always uses the given network, not the argument.",
    ("z1 = ", "network = init_network()\n    z1 = "),
)
forward.gap(
    "given-network-only",
    "The given network works, but others do not. Does every W and b come from `network`, each in its own layer?",
    passes=[checks.given_network],
    fails=checks.other_network,
)

predict.slip("no-softmax", "These are the scores. They still have to become probabilities.", ("softmax(", "("))
predict.slip(
    "sigmoid-for-softmax", "The last layer uses the sigmoid, so the results do not sum to 1.", ("softmax(", "sigmoid(")
)
predict.slip(
    "softmax-twice",
    "The softmax is applied twice.",
    ("softmax(forward(network, x))", "softmax(softmax(forward(network, x)))"),
)
for axis in ("", "axis=-1"):
    predict.slip(
        "returns-class", "This is the likeliest class. Return all the probabilities.", ("x))", f"x)).argmax({axis})")
    )
predict.slip(
    "softmax-over-whole-batch",
    "The whole batch sums to 1, not each row. The softmax must treat each row on its own.",
    ("softmax(forward(network, x))", "softmax((a := forward(network, x)).ravel()).reshape(a.shape)"),
)
predict.gap("one-image-only", "One image works, but a batch does not.", passes=[checks.one_image], fails=checks.images)
predict.gap("batch-only", "A batch works, but one 1-D image does not.", passes=[checks.images], fails=checks.one_image)

WHOLE_BATCH = "The whole batch sums to 1, not each row. Which axis holds one sample's scores?"
NO_GUARD = "exp overflows for large scores, and is 0 for very negative ones. What can you subtract first?"


@softmax.mistake(WHOLE_BATCH)
def over_whole_batch(x: Array) -> Array:
    exps = np.exp(x - x.max())
    return exps / exps.sum()


slip = softmax.slip
MAX, SUM = "x.max(axis=-1, keepdims=True)", "exps.sum(axis=-1, keepdims=True)"
UNGUARDED = (f" - {MAX}", "")
slip("no-overflow-guard", NO_GUARD, UNGUARDED)
slip("over-whole-batch", WHOLE_BATCH, (SUM, "exps.sum()"))
slip(
    "down-the-columns",
    "Each column sums to 1, not each row. Which axis holds one sample's scores?",
    ("axis=-1", "axis=0"),
)
slip(
    "no-keepdims", "Each row's sum or maximum is applied to a column. What shape does it need?", (", keepdims=True", "")
)
slip("no-keepdims", "Each row's sum is applied to a column. What shape does it need?", (SUM, "exps.sum(axis=-1)"))
slip("no-keepdims", "Each row's maximum is applied to a column. What shape does it need?", (MAX, "x.max(axis=-1)"))
slip(
    "one-max-for-all-rows",
    "One maximum is subtracted from all rows, so a low row vanishes. Each needs its own.",
    (MAX, "x.max()"),
)
slip(
    "wrong-shift",
    "After the shift a score can still be huge. Which one should become 0?",
    ("x.max", "x.min"),
)
slip("max-outside-exp", "The maximum is subtracted after exp, but belongs inside it.", (f"(x - {MAX})", f"(x) - {MAX}"))
slip(
    "exp-sign",
    "The smallest score gets the largest probability. Look at the signs inside exp.",
    (f"x - {MAX}", f"{MAX} - x"),
)
slip("no-exp", "The scores are divided by their sum, with no exp.", (f"np.exp(x - {MAX})", "x"))
slip("no-exp", "The shifted scores are divided by their sum, with no exp.", ("np.exp(", "("))
slip("not-normalised", "These are the exponentials. They still have to be divided by their sum.", (f" / {SUM}", ""))
slip(
    "not-normalised",
    "These are the exponentials. They still have to be divided by their sum.",
    (f" / {SUM}", ""),
    UNGUARDED,
)
slip("sum-of-scores", "The divisor is the sum of the scores, not of their exponentials.", ("exps.sum", "x.sum"))
slip(
    "sum-of-scores",
    "The divisor is the sum of the scores, not of their exponentials.",
    ("exps.sum", "x.sum"),
    UNGUARDED,
)
slip("scores-on-top", "The scores themselves are divided, not their exponentials.", ("return exps", "return x"))
slip(
    "scores-on-top",
    "The scores themselves are divided, not their exponentials.",
    ("return exps", "return x"),
    UNGUARDED,
)
slip(
    "shift-on-top-only", "The maximum is subtracted above the line, but not in the sum.", ("exps.sum", "np.exp(x).sum")
)
slip(
    "shift-in-sum-only",
    "The maximum is subtracted in the sum, but not above the line.",
    ("return exps", "return np.exp(x)"),
)
slip(
    "exp-of-sum",
    "The divisor is exp of the sum, but should be the sum of the exps.",
    (SUM, f"np.exp(np.sum(x - {MAX}))"),
)
slip("exp-twice", "exp is applied a second time in the sum.", ("exps.sum", "np.exp(exps).sum"))
slip("multiplies", "The exponentials are multiplied by their sum, not divided.", ("exps / ", "exps * "))
slip(
    "upside-down", "The sum is divided by the exponentials. Turn the fraction over.", (f"exps / {SUM}", f"{SUM} / exps")
)

ONE_SAMPLE_ONLY = "One sample works, but a batch does not. Each row needs its own maximum and its own sum."
BATCH_ONLY = "A batch works, but one 1-D sample does not: it has no axis 1. Which number means the last axis?"
softmax.gap("no-overflow-guard", NO_GUARD, passes=[checks.one_sample], fails=checks.extreme)
softmax.gap(
    "one-max-for-all-rows",
    "Rows far apart fail. Is each row shifted by its own maximum?",
    passes=[checks.batch, checks.extreme],
    fails=checks.far_apart,
)
softmax.gap("no-overflow-guard", NO_GUARD, passes=[checks.batch], fails=checks.far_apart)
for check in (checks.batch, checks.far_apart):
    softmax.gap("one-sample-only", ONE_SAMPLE_ONLY, passes=[checks.one_sample], fails=check)
for check in (checks.one_sample, checks.extreme):
    softmax.gap("batch-only", BATCH_ONLY, passes=[checks.batch], fails=check)

slip, RANGE = batch_accuracy.slip, "range(0, len(x), batch_size)"
WHOLE_ONLY = (RANGE, "range(0, len(x) // batch_size * batch_size, batch_size)")
slip("drops-last-batch", "The short last batch is never looked at.", WHOLE_ONLY)
slip(
    "drops-last-batch",
    "The short last batch is left out of the share.",
    WHOLE_ONLY,
    ("/ len(x)", "/ (start + batch_size)"),
)
slip(
    "stops-early",
    "The last batch is never looked at, even when it is whole.",
    (RANGE, "range(0, len(x) - batch_size, batch_size)"),
)
slip(
    "mean-of-batches",
    "Each batch counts the same, so the images of a short one count too much.",
    ("int(np.sum", "(np.mean"),
    ("/ len(x)", f"/ len({RANGE})"),
)
slip(
    "last-batch-as-full", "The short last batch is counted as if it were full.", ("/ len(x)", "/ (start + batch_size)")
)
slip("count", "This is the number of right answers. Turn it into a share.", (" / len(x)", ""))
slip("percent", "This is a percentage. The share runs from 0 to 1.", ("return right", "return 100 * right"))
slip(
    "divides-by-batch-size",
    "The count is divided by the batch size, not by the number of images.",
    ("/ len(x)", "/ batch_size"),
)
slip(
    "last-batch-only",
    "Only the last batch counts. Is the count replaced each time, not added to?",
    ("right +=", "right ="),
)
slip(
    "overlapping-batches",
    "The batches overlap, since the loop moves on by 1 and not by batch_size.",
    (RANGE, "range(len(x))"),
)
slip(
    "first-batch-only",
    "Only the first batch counts. Does the end of the slice move on too?",
    ("start + batch_size", "batch_size"),
)
slip(
    "fixed-batch-size",
    "Images are counted twice. Is each slice really batch_size long?",
    ("start + batch_size", "start + 100"),
)
slip("argmax-no-axis", "argmax with no axis looks at the whole batch. Each row needs its own.", ("axis=1", ""))
slip("argmax-axis", "argmax looks down the columns. Which axis holds one image's classes?", ("axis=1", "axis=0"))
slip(
    "always-zero",
    "The share is always 0. Are classes compared, from argmax and not max? Is it / and not //?",
    ("argmax", "max"),
)
slip("counts-wrong-answers", "This is the share of wrong answers.", ("answers ==", "answers !="))
batch_accuracy.gap(
    "short-batch",
    "Whole batches work, but a short last one does not.",
    passes=[checks.whole_batches],
    fails=checks.short_batch,
)
