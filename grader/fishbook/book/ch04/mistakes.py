"""Chapter 4: what beginners get wrong."""

import importlib

from .. import formulas
from . import checks
from .checks import (
    cross_entropy_error,
    gradient_descent,
    mean_squared_error,
    numerical_diff,
    numerical_gradient,
    sample_batch,
    sigmoid_grad,
    simpleNet,
    tangent_line,
)

importlib.import_module("fishbook.book.ch04.network_mistakes")

slip, ERROR = mean_squared_error.slip, "np.sum((y - t) ** 2) / 2"
slip("not-halved", "This is the whole sum of squares, twice what it should be.", (" / 2", ""))
slip(
    "mean",
    "This is the mean of the squares. In spite of the name, take half their sum.",
    (ERROR, "np.mean((y - t) ** 2)"),
)
slip("mean", "This is half the mean of the squares. In spite of the name, take half their sum.", ("np.sum", "np.mean"))
slip(
    "square-of-sum",
    "The differences are added up and then squared. Square each one first.",
    (ERROR, "np.sum(y - t) ** 2 / 2"),
)
slip("doubles", "The differences are doubled, not squared. How many stars make a power?", ("** 2", "* 2"))
slip("not-squared", "The differences are never squared.", (" ** 2", ""))
slip("not-squared", "This adds up the sizes of the differences, not their squares.", ("(y - t) ** 2", "abs(y - t)"))
slip("no-brackets", "Only t is squared, because ** is worked out before -.", ("(y - t) ** 2", "y - t**2"))
slip("adds", "y and t are added, but the error is their difference.", ("y - t", "y + t"))
slip("no-sum", "There is one value for each element. Add them up.", (f"float({ERROR})", "(y - t) ** 2 / 2"))
slip("root", "A square root is taken, but the formula has none.", ("np.sum((y - t) ** 2)", "np.linalg.norm(y - t)"))

slip, LOG = cross_entropy_error.slip, "np.log(y + 1e-7)"
slip("not-averaged", "The losses of the rows are added up, but not divided by the batch size.", (" / len(y)", ""))
slip(
    "no-batch-form",
    "The losses of the rows are added up, not averaged, and labels are not handled.",
    (" / len(y)", ""),
    ("if np.size(t) != y.size", "if False"),
)
slip(
    "divides-by-classes",
    "One sample's loss is divided by the number of classes. It is a batch of 1.",
    ("y = np.atleast_2d(y)", "pass"),
)
slip(
    "divides-by-classes",
    "The sum is divided by the number of classes, not by the batch size.",
    ("len(y)", "y.shape[1]"),
)
slip("mean-of-all", "The mean runs over every element, not over the rows.", ("len(y)", "y.size"))
slip("sign", "The loss is negative. The log of a probability is below 0, so what goes in front?", ("-np.sum", "np.sum"))
slip("log-base", "This uses the log to base 2. Use the natural log.", ("np.log", "np.log2"))
slip("log-base", "This uses the log to base 10. Use the natural log.", ("np.log", "np.log10"))
slip("no-log", "The log is missing.", (LOG, "y"))
slip("exp-for-log", "This takes exp, where it should take the log.", ("np.log", "np.exp"))
slip("ignores-t", "Every class counts, not just the right one. Where is t used?", ("t * np.log", "np.log"))
slip(
    "y-and-t-swapped",
    "The log is taken of t, and y is the weight. Swap their roles.",
    (f"t * {LOG}", "y * np.log(t + 1e-7)"),
)
slip("y-for-t", "y stands where t should be, so the right class plays no part.", ("t * np.log", "y * np.log"))
slip("adds-t", "t is added to the logs, but should multiply them.", ("t * np.log", "t + np.log"))
slip(
    "guard-huge",
    "The number added to y is ten million, not a ten-millionth. Look at the exponent's sign.",
    ("1e-7", "1e7"),
)
slip("guard-multiplied", "y is multiplied by the tiny number, which should be added.", ("y + 1e-7", "y * 1e-7"))
for guard in ("1e-1", "1e-2", "1e-3"):
    slip(
        "guard-too-large",
        "The number added to y is so large that it changes the loss. Keep it to 1e-4 or less.",
        ("1e-7", guard),
    )
slip("no-sum", "There is one value for each element. Add them up.", ("float(-np.sum(", "(-("))
slip(
    "one-per-row",
    "There is one loss for each row. Return their mean.",
    ("float(", "("),
    (f"{LOG}) / len(y)", f"{LOG}, axis=1).squeeze()"),
)

slip(
    "picks-whole-columns",
    "Every label is looked up in every row, as y[:, t] does. Each row has just one label: number the rows.",
    (f"t * {LOG}", f"t.sum(axis=0) * {LOG}"),
    ("t.sum(axis=0)", "np.atleast_2d(t).sum(axis=0)"),
)

ONE_HOT_ONLY = "One-hot targets work, but integer labels do not. How can you tell the two forms apart?"
LABELS_ONLY = "Integer labels work, but one-hot targets do not. How can you tell the two forms apart?"
gap = cross_entropy_error.gap
gap("one-hot-only", ONE_HOT_ONLY, passes=[checks.batch], fails=checks.labels)
gap("one-hot-only", ONE_HOT_ONLY, passes=[checks.one_sample], fails=checks.labels)
gap("labels-only", LABELS_ONLY, passes=[checks.labels], fails=checks.batch)
gap("batch-only", "A batch works, but one 1-D sample does not.", passes=[checks.batch], fails=checks.one_sample)
gap("labels-only", LABELS_ONLY, passes=[checks.labels], fails=checks.one_sample)
gap("no-batch-form", "One sample works, but a batch does not.", passes=[checks.one_sample], fails=checks.batch)

# Most wrong batches are named by the rules in batches.py.
slip, PICK = sample_batch.slip, "np.random.choice(len(x), batch_size)"
slip("first-rows", "This always takes the first rows. Nothing is random.", (PICK, "np.arange(batch_size)"))
slip(
    "arguments-swapped",
    "The set's size and the batch size have changed places.",
    (PICK, "np.random.choice(batch_size, len(x))"),
)
slip("whole-t", "t comes back whole. Take the same rows from it as from x.", ("t[rows]", "t"))
slip("one-row", "Only one row is picked. How many should there be?", (PICK, "np.random.choice(len(x))"))

FORWARD = "This looks to one side of x only. The central difference looks to both."
TINY_H = "The slope is 0, as if both points were the same. Is h so small that it is rounded away?"
BY_H = "The slope is twice too large. How far apart are the two points?"
TIMES_H = "The slope is too small by h squared: `/ 2 * h` divides by 2 and then multiplies by h. Use brackets."
BACKWARDS = "The slope has the wrong sign. Which value is subtracted from which?"
NOT_DIVIDED = "This is the rise alone. Divide it by the distance between the points."
COARSE = "The slope is only roughly right. Is h far larger than 1e-4?"

slip, RISE = numerical_diff.slip, "(f(x + h) - f(x - h))"
slip("one-sided", FORWARD, (f"{RISE} / (2 * h)", "(f(x + h) - f(x)) / h"))
slip("one-sided", FORWARD, (f"{RISE} / (2 * h)", "(f(x) - f(x - h)) / h"))
slip("one-sided", f"{FORWARD} It is also half as large as it should be.", ("f(x - h)", "f(x)"))
slip("h-too-small", TINY_H, ("1e-4", "1e-49"))
slip("h-too-small", TINY_H, ("1e-4", "1e-49"), (f"{RISE} / (2 * h)", "(f(x + h) - f(x)) / h"))
for coarse in ("0.1", "1.0"):
    slip("h-too-large", COARSE, ("1e-4", coarse))
slip("h-huge", "h is ten thousand, not a ten-thousandth. Look at the exponent's sign.", ("1e-4", "1e4"))
slip("divides-by-h", BY_H, ("(2 * h)", "h"))
slip("times-h", TIMES_H, ("(2 * h)", "2 * h"))
slip("sign", BACKWARDS, (RISE, f"-{RISE}"))
slip("not-divided", NOT_DIVIDED, (" / (2 * h)", ""))
slip("adds", "The two values are added, but the rise is their difference.", (") - f(", ") + f("))
slip("no-brackets", "Only the second value is divided, since / comes before -.", (RISE, RISE[1:-1]))

slip("f-missing", "A point is subtracted, not the value of f at that point.", ("f(x - h)", "(x - h)"))
slip("h-outside-f", "h is added to the value of f, but should be added to x.", (RISE, "(f(x) + h - (f(x) - h))"))

slip, LINE = tangent_line.slip, "height + slope * (u - x)"
slip("not-shifted", "The line has the height f(x) at 0, but should have it at x.", ("(u - x)", "u"))
slip("no-height", "The slope is right, but the line is 0 at x. It should be as high as f there.", ("height + ", ""))
slip("through-origin", "The slope is right, but the line passes through (0, 0), not (x, f(x)).", (LINE, "slope * u"))
slip(
    "shift-sign", "The slope is right, but the line is shifted the wrong way. Check the sign of x.", ("u - x", "u + x")
)
slip("slope-sign", "The line touches the right point, but slopes the wrong way.", ("u - x", "x - u"))
slip("height-sign", "The slope is right, but f(x) is subtracted, not added.", ("height + ", "-height + "))
slip(
    "intercept-sign",
    "The slope is right, but the intercept is subtracted, not added.",
    (LINE, "slope * u - (height - slope * x)"),
)
slip(
    "ignores-its-argument",
    "The line is flat. Does it use x where it needs its own argument, or do both have one name?",
    ("u - x", "x - x"),
)
slip(
    "height-at-u",
    "f is taken at the line's own argument, so the result is curved. Take it at x.",
    ("height + ", "f(u) + "),
)
slip("x-shadowed", "This is f itself, not a line. Does the inner function's parameter hide x?", (LINE, "f(u)"))
slip("returns-slope", "This is the slope, a number. Return a function.", (f"lambda u: {LINE}", "slope"))

slip, RESTORE = numerical_gradient.slip, "        x[index] = old\n"
slip("not-restored", "x is left changed by h. Put each element back before you go on.", (RESTORE, ""))
slip(
    "last-only-restored",
    "Only the last element of x is put back. Is that line inside the loop?",
    (RESTORE, ""),
    ("    return grad", "    x[index] = old\n    return grad"),
)
slip("one-sided", FORWARD, ("old - h", "old"), ("(2 * h)", "h"))
slip("one-sided", f"{FORWARD} Does the second step start from the old value?", ("old - h", "old"))
slip(
    "all-zeros",
    "Every slope is 0. Does f see the same x both times, is h rounded away, or is the result never stored?",
    ("1e-4", "1e-49"),
)
slip("h-too-large", COARSE, ("1e-4", "1.0"))
slip("divides-by-h", BY_H, ("(2 * h)", "h"))
slip("times-h", TIMES_H, ("(2 * h)", "2 * h"))
slip("sign", BACKWARDS, ("above - below", "below - above"))
slip("not-divided", NOT_DIVIDED, (" / (2 * h)", ""))
slip("adds", "The two values are added, but the rise is their difference.", ("above - below", "above + below"))
slip("no-brackets", "Only the second value is divided, since / comes before -.", ("(above - below)", "above - below"))
slip(
    "first-element-only",
    "Only the first slope is worked out. Does the loop end too soon?",
    ("np.ndindex(x.shape)", "list(np.ndindex(x.shape))[:1]"),
)
slip(
    "last-element-only",
    "Only the last slope is stored. Is that line inside the loop?",
    ("        grad[index]", "    grad[index]"),
)
slip(
    "skips-last",
    "The last slope is never worked out. Check the loop's range.",
    ("np.ndindex(x.shape)", "list(np.ndindex(x.shape))[:-1]"),
)
slip(
    "skips-first",
    "The first slope is never worked out. Indices start at 0.",
    ("np.ndindex(x.shape)", "list(np.ndindex(x.shape))[1:]"),
)
slip(
    "one-number", "The whole gradient is replaced by each slope. Store each at its index.", ("grad[index] =", "grad =")
)
slip("starts-from-x", "The slopes are written into x itself. Make a new array for them.", ("np.zeros_like(x)", "x"))
slip("f-of-one-element", "f is given one element, but it needs the whole of x.", ("f(x)", "f(x[index])"))
slip("zeroes-element", "An element is set to h, not moved by h.", ("old + h", "h"), ("old - h", "-h"))
slip(
    "row-by-row",
    "Each row is treated as an input of its own. f must always get the whole of x.",
    (
        "    h = 1e-4",
        "    if x.ndim > 1:\n        return np.array([numerical_gradient(f, row) for row in x])\n    h = 1e-4",
    ),
)
gap = numerical_gradient.gap
gap(
    "one-dimension-only",
    "A 1-D x works, but a 2-D x does not. The loop must visit every (row, column).",
    passes=[checks.vector],
    fails=checks.matrix,
)
gap("two-dimensions-only", "A 2-D x works, but a 1-D x does not.", passes=[checks.matrix], fails=checks.vector)
gap(
    "perturbs-a-copy",
    "A copy of x is changed, so an f that reads the real x sees no change, and every slope is 0.",
    passes=[checks.vector],
    fails=checks.in_place,
)
gap(
    "not-restored",
    "x is left changed. Put each element back before you go on.",
    passes=[checks.vector],
    fails=checks.restored,
)
gap("one-sided", FORWARD, passes=[checks.vector, checks.restored], fails=checks.central)

gap(
    "matrix-not-in-place",
    "A 2-D x is not treated as a 1-D one is. Is it x itself that changes, and is each element put back?",
    passes=[checks.matrix, checks.in_place, checks.restored],
    fails=checks.matrix_in_place,
)

slip("h-huge", "h is ten thousand, not a ten-thousandth. Look at the exponent's sign.", ("1e-4", "1e4"))

slip, GRADIENT = gradient_descent.slip, "numerical_gradient(f, x)"
slip("uphill", "Each step goes uphill. The gradient points to where f grows.", ("x -=", "x +="))
slip("no-learning-rate", "The whole gradient is subtracted. Where is lr used?", ("lr * ", ""))
slip("divides-by-rate", "The gradient is divided by lr, but should be multiplied.", ("lr * ", "1 / lr * "))
slip("fixed-rate", "The learning rate is always 0.01, whatever lr says.", ("lr * ", "0.01 * "))
slip(
    "one-step",
    "Only one step is taken. Is the update inside the loop, and does it build on the last one?",
    ("range(step_num)", "range(1)"),
)
slip("step-short", "It takes one step too few.", ("range(step_num)", "range(1, step_num)"))
slip("step-over", "It takes one step too many.", ("range(step_num)", "range(step_num + 1)"))
slip("fixed-steps", "It always takes 100 steps, whatever step_num says.", ("range(step_num)", "range(100)"))
slip(
    "stale-gradient",
    "The gradient at the start is used for every step. Take it anew each time.",
    (GRADIENT, "numerical_gradient(f, init_x)"),
)
slip("replaces-x", "x is replaced by the step, but should be moved by it.", ("x -=", "x ="))
slip("replaces-x", "x is replaced by the step. Is it `=-` where `-=` was meant?", ("x -= ", "x = -"))
slip(
    "one-slope-for-all",
    "All elements take the same step. Each needs its own slope: the gradient.",
    ("numerical_gradient", "numerical_diff"),
)
slip("steps-by-x", "Each step subtracts lr times x, not lr times the gradient.", (GRADIENT, "x"))
slip(
    "returns-gradient",
    "This is the last gradient. Return the point.",
    ("x -= lr * ", "x -= lr * (grad := "),
    (GRADIENT, f"{GRADIENT})"),
    ("return x", "return grad"),
)
slip("returns-height", "This is the value of f. Return the point.", ("return x", "return f(x)"))
gradient_descent.gap(
    "other-defaults",
    "The steps are right, but the defaults should be lr=0.01 and step_num=100.",
    passes=[checks.steps],
    fails=checks.defaults,
)

slip, SCORES = simpleNet.slip, "softmax(self.predict(x))"
slip("shape", "W has its two sizes the wrong way round. It has one row for each input.", ("(2, 3)", "(3, 2)"))
slip("elementwise", "x and W are multiplied element by element. Take the matrix product.", ("x @ self.W", "x * self.W"))
slip("order", "The factors of the product are in the wrong order.", ("x @ self.W", "self.W @ x"))
slip(
    "softmax-in-predict",
    "predict gives probabilities, but should give the plain scores.",
    ("x @ self.W", "softmax(x @ self.W)"),
    (SCORES, "self.predict(x)"),
)
slip("softmax-twice", "predict applies a softmax, and loss applies another.", ("x @ self.W", "softmax(x @ self.W)"))
slip("no-softmax", "The loss is taken of the scores. Turn them into probabilities first.", (SCORES, "self.predict(x)"))
slip("sigmoid-for-softmax", "The loss is taken of the scores' sigmoid, not their softmax.", ("softmax(", "sigmoid("))
slip(
    "squared-error",
    "This is the squared error, not the cross-entropy error.",
    ("cross_entropy_error", "mean_squared_error"),
)
slip(
    "y-and-t-swapped",
    "cross_entropy_error gets t first. It takes the probabilities first.",
    (f"{SCORES}, t", f"t, {SCORES}"),
)

formulas.add_formulas(sigmoid_grad, formulas.SIGMOID_SLOPE, "s * (1 - s)")
sigmoid_grad.slip("takes-the-output", "x is treated as the sigmoid's output, but it is its input.", ("sigmoid(x)", "x"))
sigmoid_grad.slip("x-for-s", "One of the factors uses x, where both need the sigmoid of x.", ("1 - s", "1 - x"))
sigmoid_grad.slip("x-for-s", "One of the factors uses x, where both need the sigmoid of x.", ("return s", "return x"))
sigmoid_grad.slip(
    "bracket-misplaced",
    "1 - x goes into the sigmoid, but the sigmoid should be taken from 1.",
    ("(1 - s)", "sigmoid(1 - x)"),
)
