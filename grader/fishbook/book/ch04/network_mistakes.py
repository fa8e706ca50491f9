"""Chapter 4: what beginners get wrong in the two-layer network and its training loop."""

from ..network_slips import add_network_slips
from .checks import TwoLayerNet, train

add_network_slips(TwoLayerNet)

slip = TwoLayerNet.slip
B1, B2 = ' + self.params["b1"]', ' + self.params["b2"]'
slip("no-biases", "predict never adds the biases.", (B1, ""), (B2, ""))
slip("no-b1", "predict never adds b1.", (B1, ""))
slip("no-b2", "predict never adds b2.", (B2, ""))
slip(
    "no-sigmoid", "In predict, layer 2 gets the sums of layer 1, not their sigmoid.", ("hidden = sigmoid", "hidden = ")
)
slip("relu", "predict uses ReLU, but this network uses the sigmoid.", ("hidden = sigmoid(", "hidden = np.maximum(0, "))
slip("no-softmax", "predict gives the scores. In this chapter it gives probabilities.", ("return softmax", "return "))
slip(
    "softmax-in-loss",
    "predict gives the scores. In this chapter it gives probabilities.",
    ("return softmax", "return "),
    ("error(self.predict(x)", "error(softmax(self.predict(x))"),
)
slip(
    "sigmoid-for-softmax",
    "predict ends in a sigmoid, so its rows do not sum to 1.",
    ("return softmax", "return sigmoid"),
)
slip(
    "sigmoid-on-scores",
    "predict applies a sigmoid to the scores before the softmax.",
    ("return softmax(", "return softmax(sigmoid("),
    (B2, f"{B2})"),
)
slip(
    "softmax-twice",
    "loss applies a softmax to what is already probabilities.",
    ("error(self.predict(x)", "error(softmax(self.predict(x))"),
)
slip(
    "squared-error",
    "loss gives the squared error, not the cross-entropy error.",
    ("cross_entropy_error", "mean_squared_error"),
)
slip(
    "y-and-t-swapped",
    "cross_entropy_error gets t first. It takes the probabilities first.",
    ("self.predict(x), t", "t, self.predict(x)"),
)
slip("not-averaged", "The gradients are too large by the batch size. The loss is a mean.", (" / len(x)", ""))
slip("divides-by-classes", "da2 is divided by the number of classes, not by the batch size.", ("len(x)", "t.shape[1]"))
slip("divides-by-inputs", "da2 is divided by the number of inputs, not by the batch size.", ("len(x)", "x.shape[1]"))
slip("no-brackets", "In da2, only t is divided by the batch size, since / comes before -.", ("(y - t)", "y - t"))
slip("sign", "Every gradient has the wrong sign. Which is subtracted from which in da2?", ("y - t", "t - y"))
slip("scores-for-y", "da2 is worked out from the scores, not from their softmax.", ("y = softmax", "y = "))
slip("slope-of-z1", "sigmoid_grad gets z1, but takes the sigmoid's input.", ("sigmoid_grad(a1)", "sigmoid_grad(z1)"))
slip(
    "slope-from-a1",
    "The sigmoid's slope is worked out from its input as if that were its output.",
    ("sigmoid_grad(a1)", "a1 * (1 - a1)"),
)
slip("no-sigmoid-slope", "The gradients of layer 1 lack the sigmoid's slope.", (" * sigmoid_grad(a1)", ""))
slip("sigmoid-for-slope", "da1 is multiplied by the sigmoid, not by its slope.", ("sigmoid_grad(a1)", "z1"))
slip("a1-for-z1", "The gradient of W2 uses a1. What is the input of layer 2?", ("z1.T", "a1.T"))
slip(
    "b1-before-slope",
    "The gradient of b1 is summed before the sigmoid's slope is applied.",
    ("da1.sum", "(da2 @ W2.T).sum"),
)
slip(
    "bias-axis",
    "The biases' gradients are summed along each row. Add the rows to each other.",
    ("sum(axis=0)", "sum(axis=1)"),
)
slip("bias-total", "Each bias's gradient is one number. It needs one for each neuron.", ("sum(axis=0)", "sum()"))
slip(
    "bias-mean",
    "The biases' gradients are averaged, but da2 is already divided by the batch size.",
    ("sum(axis=0)", "mean(axis=0)"),
)
slip(
    "gradient-no-biases",
    "gradient leaves the biases out of its own forward pass.",
    ("W1 + b1", "W1"),
    ("W2 + b2", "W2"),
)

slip, UPDATE = train.slip, "network.params[key] -= learning_rate * grads[key]"
LOSS, EPOCH = "losses.append(network.loss(x_batch, t_batch))", "step % epoch_length == 0"
slip("uphill", "Each step goes uphill. The gradient points to where the loss grows.", ("-=", "+="))
slip("no-learning-rate", "The whole gradient is subtracted. Where is learning_rate used?", ("learning_rate * ", ""))
slip("fixed-rate", "The learning rate is always 0.1, whatever learning_rate says.", ("learning_rate * ", "0.1 * "))
slip("replaces-params", "Each parameter is replaced by the step, but should be moved by it.", ("] -= ", "][...] = "))
slip(
    "no-update", "The parameters never change. Is the result of the update stored in network.params?", (UPDATE, "pass")
)
slip(
    "weights-only",
    "The biases never change. Every array in params needs its step.",
    ("in network.params", 'in ("W1", "W2")'),
)
slip(
    "last-key-only",
    "Only the last parameter changes. Is the update inside the loop over the keys?",
    (f"    {UPDATE}", f"    pass\n        {UPDATE}"),
)
slip("step-short", "It takes one step too few.", ("range(iters_num)", "range(1, iters_num)"))
slip("step-over", "It takes one step too many.", ("range(iters_num)", "range(iters_num + 1)"))
slip(
    "loss-before-update",
    "The loss is recorded before the update, but belongs after it.",
    (LOSS, "pass"),
    ("grads = ", "grads = network.gradient(x_batch, t_batch)\n        " + LOSS + "\n        _ = 0 and "),
)
slip(
    "loss-on-whole-set",
    "The loss is taken on the whole training set, not on the batch.",
    ("loss(x_batch, t_batch)", "loss(x_train, t_train)"),
)
slip("loss-per-key", "The loss is recorded once for each parameter. Check that line's indent.", (LOSS, f"    {LOSS}"))
slip(
    "loss-per-epoch",
    "The loss is recorded once an epoch, but belongs to every step.",
    (LOSS, f"if {EPOCH}:\n            {LOSS}"),
)
slip(
    "float-epoch",
    "Accuracy is recorded at step 0 only. Is the epoch length a float, from `/`?",
    ("// batch_size", "/ batch_size"),
)
slip(
    "epoch-rounded-up",
    "The epoch is one step too long: only whole batches count.",
    ("// batch_size", "// batch_size + 1"),
)
slip(
    "epoch-is-batch-size",
    "Accuracy is recorded every batch_size steps, not every epoch.",
    ("% epoch_length", "% batch_size"),
)
slip(
    "epoch-end",
    "Accuracy is recorded at the end of each epoch. Here it is at steps 0, n, 2n and so on.",
    ("step % ", "(step + 1) % "),
)
slip("accuracy-every-step", "Accuracy is recorded at every step, not once an epoch.", (EPOCH, "True"))
slip("epoch-test-inverted", "Accuracy is recorded at every step except the first of an epoch.", (" == 0", ""))
slip(
    "epoch-floor-division",
    "Accuracy is recorded throughout the first epoch. Is it // where % was meant?",
    ("step % ", "step // "),
)
slip(
    "accuracy-on-batch",
    "The training accuracy is taken on the batch, not the whole set.",
    ("accuracy(x_train, t_train)", "accuracy(x_batch, t_batch)"),
)
slip(
    "test-on-training-set",
    "The test accuracy is taken on the training set.",
    ("accuracy(x_test, t_test)", "accuracy(x_train, t_train)"),
)
