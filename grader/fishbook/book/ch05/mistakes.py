"""Chapter 5: what beginners get wrong."""

from .. import formulas
from ..network_slips import add_backward_slips, add_network_slips, add_parameter_slips
from . import checks
from .checks import AddLayer, Affine, MulLayer, Relu, Sigmoid, SoftmaxWithLoss, TwoLayerNet, gradient_check, shopping

NO_DOUT = "backward gives the layer's own slope, but never multiplies it by dout."

slip, PAIR, KEEP = MulLayer.slip, "dout * self.y, dout * self.x", "self.x, self.y = x, y"
slip(
    "not-swapped",
    "dx uses x and dy uses y. When x grows by 1, by how much does x times y grow?",
    (PAIR, "dout * self.x, dout * self.y"),
)
slip("ignores-dout", NO_DOUT, ("dout * ", ""))
slip("passes-dout-on", "dout is passed on as it is, as in an AddLayer.", (PAIR, "dout, dout"))
slip("adds-dout", "dout is added to the slope. The chain rule multiplies.", ("dout * ", "dout + "))
slip("x-twice", "Both gradients use x. Is y stored, and used?", (KEEP, "self.x, self.y = x, x"))
slip("y-twice", "Both gradients use y. Is x stored, and used?", (KEEP, "self.x, self.y = y, y"))
slip("one-gradient", "backward gives dx alone. There are two inputs, so return a pair.", (PAIR, "dout * self.y"))
slip("adds", "forward adds, but this layer multiplies.", ("return x * y", "return x + y"))

slip = AddLayer.slip
slip("multiplies", "forward multiplies, but this layer adds.", ("x + y", "x * y"))
slip("subtracts", "forward subtracts, but this layer adds.", ("x + y", "x - y"))
slip("x-twice", "forward adds x to itself. Where is y?", ("x + y", "x + x"))
slip("ignores-dout", NO_DOUT, ("dout, dout", "1, 1"))
slip(
    "splits-dout",
    "dout is shared out between the inputs. Each one moves the sum fully.",
    ("dout, dout", "dout / 2, dout / 2"),
)
slip("adds-one", "1 is added to dout. The chain rule multiplies by the slope.", ("dout, dout", "dout + 1, dout + 1"))
slip("one-gradient", "backward gives one number. There are two inputs, so return a pair.", ("dout, dout", "dout"))
for first, second in ("xy", "yx"):
    slip(
        "uses-inputs",
        "The gradients depend on x and y, as in a MulLayer. The slope of a sum does not.",
        ("return x + y", "self.x, self.y = x, y\n        return x + y"),
        ("dout, dout", f"dout * self.{first}, dout * self.{second}"),
    )

slip = shopping.slip
slip(
    "one-layer-for-both",
    "Apples and oranges share one MulLayer, which remembers only its latest forward.",
    ("oranges.", "apples."),
)
slip(
    "tax-layer-reused",
    "The tax goes through a MulLayer that is already in use, and overwrites it.",
    ("taxed.", "apples."),
)
slip(
    "layers-swapped",
    "The apples' gradients come from the oranges' layer, and the other way round.",
    ("apples.backward", "Oranges.backward"),
    ("oranges.backward", "apples.backward"),
    ("Oranges", "oranges"),
)
slip(
    "starts-from-total",
    "The backward pass starts from the total. It should start from 1.",
    ("backward(1)", "backward(total)"),
)
slip(
    "skips-tax",
    "The gradients lack the tax. Hand each backward's result on to the next.",
    ("backward(dbasket)", "backward(1)"),
)
slip(
    "tax-pair-swapped",
    "The two results of the tax layer's backward are swapped.",
    ("dbasket, dtax =", "dtax, dbasket ="),
)
slip(
    "price-and-number-swapped",
    "Each price's gradient has changed places with its number's.",
    ("dapple_price, dapple_num =", "dapple_num, dapple_price ="),
    ("dorange_price, dorange_num =", "dorange_num, dorange_price ="),
)
slip("total-before-tax", "The total is without the tax.", ("return total", "return total / tax"))
slip(
    "flat-result",
    "Six numbers come back side by side. Return a pair: (total, gradients).",
    ("total, (dapple", "(total, dapple"),
)

slip, DX = Relu.slip, "dout * self.is_on"
formulas.add_formulas(Relu, formulas.RELU, "np.maximum(x, 0)")
slip(
    "mask-inverted",
    "backward lets dout through where x was negative. Look at the mask's comparison.",
    ("x > 0", "x <= 0"),
)
slip(
    "mask-inverted",
    "Both passes let the negative elements through. Look at the mask's comparison.",
    ("x > 0", "x <= 0"),
    ("np.maximum", "np.minimum"),
)
slip("no-mask", "backward lets all of dout through, even where x was negative.", (DX, "dout"))
slip(
    "masks-by-dout", "backward looks at the sign of dout. It is the sign of x that counts.", (DX, "np.maximum(dout, 0)")
)
slip("ignores-dout", NO_DOUT, (DX, "1 * self.is_on"))
slip(
    "times-output",
    "backward multiplies by the output. Where x is positive, what is the slope?",
    ("x > 0", "np.maximum(x, 0)"),
)
slip(
    "ones-where-off",
    "backward gives 1 where x was negative. Nothing gets through there.",
    (DX, "np.where(self.is_on, dout, 1)"),
)
slip("all-zeros", "backward gives only zeros. Is the mask kept in self, and under the same name?", (DX, "0 * dout"))
slip(
    "forward-returns-x",
    "forward returns x as it came. Which variable holds the result?",
    ("return np.maximum(x, 0)", "return x"),
)

slip, SLOPE = Sigmoid.slip, "self.y * (1 - self.y)"
formulas.add_formulas(Sigmoid, formulas.SIGMOID, "sigmoid(x)")
formulas.add_formulas(Sigmoid, formulas.SIGMOID_SLOPE, f"return dout * {SLOPE}", "s = self.y\n        return dout * {}")
slip("ignores-dout", NO_DOUT, ("dout * ", ""))
slip("adds-dout", "dout is added to the slope. The chain rule multiplies.", ("dout * ", "dout + "))
slip(
    "remembers-input",
    "backward uses the input, where the formula has the output.",
    ("self.y = sigmoid(x)", "self.y = x"),
    ("return self.y", "return sigmoid(x)"),
)
slip(
    "sigmoid-twice",
    "backward applies the sigmoid to what is already its output.",
    (SLOPE, "sigmoid(self.y) * (1 - sigmoid(self.y))"),
)
slip("dout-for-output", "backward has dout where the formula has the output.", ("1 - self.y", "1 - dout"))
slip("dout-for-output", "backward has dout where the formula has the output.", (SLOPE, "dout * (1 - dout)"))
slip("dout-for-output", "backward has dout where the formula has the output.", (SLOPE, "(1 - dout)"))
slip(
    "forward-returns-x", "forward returns x as it came. Which variable holds the result?", ("return self.y", "return x")
)

slip, DB, DW = Affine.slip, "dout.sum(axis=0)", "self.x.T @ dout"
slip("no-bias", "forward never adds b.", (" + self.b", ""))
slip(
    "bias-inside-product",
    "b is added to W before the product. Check the brackets.",
    ("self.W + self.b", "(self.W + self.b)"),
)
slip("bias-subtracted", "forward subtracts b, but should add it.", ("+ self.b", "- self.b"))
slip("bias-multiplied", "forward multiplies by b, but should add it.", ("+ self.b", "* self.b"))
slip("order", "In forward, the factors of the product are in the wrong order.", ("self.x @ self.W", "self.W @ self.x"))
slip(
    "elementwise",
    "forward multiplies element by element. Take the matrix product.",
    ("self.x @ self.W", "self.x * self.W"),
)
slip(
    "db-axis",
    "db is summed along each row. Add the rows to each other: one number for each output.",
    ("axis=0", "axis=1"),
)
slip("db-total", "db is one number. It needs one for each output, as b has.", ("axis=0", ""))
slip(
    "db-mean",
    "db is a mean, but should be a sum. The loss layer has already divided by the batch size.",
    ("dout.sum", "dout.mean"),
)
slip("db-not-summed", "db still has a row for each sample. It needs the shape of b.", (DB, "dout"))
slip("db-from-x", "db adds up x, but should add up dout.", (DB, "self.x.sum(axis=0)"))
slip("dW-mean", "dW is divided by the batch size. The loss layer has already done that.", (DW, f"{DW} / len(dout)"))
slip("dW-no-transpose", "In dW, x is not transposed. Compare the shapes.", ("self.x.T", "self.x"))
slip("dW-order", "In dW, the factors are in the wrong order. Compare the shapes.", (DW, "dout @ self.x.T"))
slip("dx-no-transpose", "In dx, W is not transposed. Compare the shapes.", ("self.W.T", "self.W"))
slip(
    "dx-order", "In dx, the factors are in the wrong order. Compare the shapes.", ("dout @ self.W.T", "self.W.T @ dout")
)
slip(
    "returns-dW",
    "backward returns dW. The layer before needs dx.",
    ("(dout @ self.W.T).reshape(self.x_shape)", "self.dW"),
)
add_parameter_slips(Affine, "W", "b")
Affine.gap(
    "loses-parameters",
    "Changes to W and b do not reach the layer, or the layer changes them. Keep the very arrays you are given.",
    passes=[checks.sums, checks.gradients],
    fails=checks.sees_updates,
)

slip, DIVISOR, LOSS = SoftmaxWithLoss.slip, "len(np.atleast_2d(self.y))", "cross_entropy_error(self.y, self.t)"
slip("not-averaged", "dx is too large by the batch size. The loss is a mean over the batch.", (" / batch_size", ""))
slip("times-batch-size", "dx is multiplied by the batch size, not divided.", ("/ batch_size", "* batch_size"))
slip(
    "divides-by-classes", "dx is divided by the number of classes, not by the batch size.", (DIVISOR, "self.y.shape[1]")
)
slip("divides-by-size", "dx is divided by the number of all elements, not of rows.", (DIVISOR, "self.y.size"))
slip("sign", "dx has the wrong sign. Which is subtracted from which?", ("self.y - self.t", "self.t - self.y"))
slip("adds", "y and t are added, but dx is their difference.", ("self.y - self.t", "self.y + self.t"))
slip("ignores-t", "dx is made of y alone. Where is t?", (" - self.t", ""))
slip(
    "no-brackets",
    "Only t is divided by the batch size, since / comes before -.",
    ("(self.y - self.t)", "self.y - self.t"),
)
slip("no-softmax", "The scores are used as they are. Turn them into probabilities first.", ("softmax(x)", "x"))
slip("loss-of-scores", "The loss is taken of the scores, not of their softmax.", ("error(self.y", "error(x"))
slip(
    "remembers-scores",
    "backward uses the scores, where it needs their softmax.",
    ("softmax(x)", "x"),
    ("error(self.y", "error(softmax(x)"),
)
slip("sigmoid-for-softmax", "The scores go through a sigmoid, not the softmax.", ("softmax(x)", "sigmoid(x)"))
slip(
    "softmax-over-whole-batch",
    "The whole batch sums to 1, not each row.",
    ("softmax(x)", "softmax(x.ravel()).reshape(x.shape)"),
)
slip("softmax-down-the-columns", "Each column sums to 1, not each row.", ("softmax(x)", "softmax(x.T).T"))
slip(
    "y-and-t-swapped",
    "cross_entropy_error gets t first. It takes the probabilities first.",
    ("self.y, self.t)", "self.t, self.y)"),
)
slip("loss-not-averaged", "The loss is summed over the batch, but should be averaged.", (LOSS, f"{LOSS} * len(x)"))
slip("returns-probabilities", "forward returns the probabilities. It should return the loss.", (LOSS, "self.y"))
SoftmaxWithLoss.gap(
    "remembers-the-wrong-call",
    "One call is right, but backward uses an earlier batch, or another layer's.",
    passes=[checks.dx],
    fails=checks.latest_batch,
)

add_network_slips(TwoLayerNet)
add_backward_slips(TwoLayerNet)
slip, LAYERS = TwoLayerNet.slip, "[Affine(W1, b1), Relu(), Affine(W2, b2)]"
slip("sigmoid-for-relu", "The hidden layer is a Sigmoid. This network uses Relu.", ("Relu()", "Sigmoid()"))
slip("no-relu", "There is no Relu between the two Affine layers.", ("Relu()", "Affine(np.eye(hidden_size), 0)"))
slip(
    "relu-on-scores",
    "A Relu follows the last Affine layer. The scores need no activation.",
    (LAYERS, LAYERS[:-1] + ", Relu()]"),
    ("second = ", "second, _ = "),
)
slip(
    "softmax-in-predict",
    "predict gives probabilities, so the loss layer applies a second softmax.",
    ("return x", "return softmax(x)"),
)
slip(
    "predicts-probabilities",
    "predict gives probabilities. In this chapter it gives the scores.",
    ("return x", "self.scores = x\n        return softmax(x)"),
    ("self.predict(x), t", "(self.predict(x), self.scores)[1], t"),
)
slip(
    "result-not-passed-on",
    "The second Affine layer gets x itself. Is each result handed on, and has each layer its own key?",
    ("x = layer.forward(x)", "y = layer.forward(x)"),
    ("return x", "return y"),
)
slip(
    "layers-hold-copies",
    "The layers have other arrays than params has, so they never see an update.",
    ("(W1, b1)", "(W1.copy(), b1.copy())"),
    ("(W2, b2)", "(W2.copy(), b2.copy())"),
)
slip(
    "layers-hold-copies",
    "The layers have copies of the weights, so they never see an update.",
    ("(W1, b1)", "(W1.copy(), b1)"),
    ("(W2, b2)", "(W2.copy(), b2)"),
)
slip(
    "layers-hold-copies",
    "The first layer has a copy of W1, so it never sees an update.",
    ("(W1, b1)", "(W1.copy(), b1)"),
)
slip("loss-of-input", "loss hands x to the last layer, not the scores.", ("self.predict(x), t", "x, t"))
slip(
    "loss-without-softmax",
    "loss takes the cross-entropy of the scores. Use the last layer.",
    (
        "return self.last_layer.forward(self.predict(x), t)",
        "self.last_layer.forward(y := self.predict(x), t)\n        return cross_entropy_error(y, t)",
    ),
)
slip(
    "not-reversed",
    "backward is called from the first layer to the last. Turn the order round.",
    ("reversed(self.layers)", "self.layers"),
)
slip(
    "dout-not-passed-on",
    "Each layer gets the same dout. Hand each result on to the next.",
    ("dout = layer.backward", "layer.backward"),
)
slip("returns-parameters", "gradient returns the weights themselves, not their gradients.", (".dW", ".W"))
slip("returns-parameters", "gradient returns the biases themselves, not their gradients.", (".db", ".b"))
slip("same-layer-twice", "Both pairs of gradients come from the first Affine layer.", ("second.d", "first.d"))
slip("same-layer-twice", "Both pairs of gradients come from the second Affine layer.", ("first.d", "second.d"))

slip, GAP = gradient_check.slip, "np.mean(np.abs(backprop[key] - numerical[key]))"
slip("no-abs", "Positive and negative differences cancel. Take their absolute value first.", ("np.abs", ""))
slip(
    "abs-outside",
    "The absolute value is taken after the mean, so differences cancel. Take it first.",
    ("np.mean(np.abs", "np.abs(np.mean"),
)
slip("sum", "This is the sum of the differences, not their mean.", ("np.mean", "np.sum"))
slip("max", "This is the largest difference, not the mean.", ("np.mean", "np.max"))
slip("squares", "The differences are squared. Take their absolute value.", ("np.abs", "np.square"))
slip(
    "sizes-first",
    "Subtract first, and then take the absolute value.",
    (GAP, "np.mean(abs(backprop[key]) - abs(numerical[key]))"),
)
slip(
    "compares-with-itself",
    "Every difference is 0, even for a broken network. Is the same method called twice?",
    ("network.numerical_gradient", "network.gradient"),
)
slip(
    "fixed-keys",
    "Only W1, b1, W2 and b2 are compared. Use whatever keys the gradients have.",
    ("in backprop}", 'in ("W1", "b1", "W2", "b2")}'),
)
slip(
    "not-averaged",
    "Each key has a whole array. It should have one number.",
    (f"float({GAP})", "np.abs(backprop[key] - numerical[key])"),
)
