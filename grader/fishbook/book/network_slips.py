"""The mistakes that the networks and layers of several chapters share."""

from fishbook.authoring import Exercise


def add_network_slips(network: Exercise) -> None:
    add_accuracy_slips(network)
    add_numerical_slips(network)


def add_accuracy_slips(network: Exercise) -> None:
    slip, hits = network.slip, "self.predict(x).argmax(axis=1) == labels"
    slip("accuracy-count", "accuracy gives the number of right rows. Turn it into a share.", ("np.mean", "np.sum"))
    slip(
        "accuracy-percent",
        "accuracy gives a percentage. The share runs from 0 to 1.",
        ("float(np.mean", "100 * (np.mean"),
    )
    slip("accuracy-counts-wrong", "accuracy gives the share of wrong rows.", ("== labels", "!= labels"))
    slip(
        "accuracy-divisor",
        "accuracy divides by the number of inputs, not of rows.",
        (f"np.mean({hits})", f"np.sum({hits}) / x.shape[1]"),
    )
    slip(
        "accuracy-divisor",
        "accuracy divides by the number of classes, not of rows.",
        (f"np.mean({hits})", f"np.sum({hits}) / t.shape[1]"),
    )
    slip(
        "accuracy-divisor",
        "accuracy divides by the size of all of x, not by its rows.",
        (f"np.mean({hits})", f"np.sum({hits}) / x.size"),
    )
    slip(
        "accuracy-one-hot",
        "accuracy compares classes with one-hot rows. Turn t into labels first.",
        ("== labels", "== t"),
    )
    slip("accuracy-always-one", "accuracy is always 1. Is something compared with itself?", (hits, "labels == labels"))
    slip(
        "accuracy-always-zero",
        "accuracy is always 0. Does each side of the comparison hold one class for each row, and is it / and not //?",
        (hits, "labels < 0"),
    )
    no_axis = "argmax with no axis looks at the whole batch. In accuracy, each row needs its own."
    slip("accuracy-no-axis", no_axis, ("self.predict(x).argmax(axis=1)", "self.predict(x).argmax()"))
    slip("accuracy-no-axis", no_axis, (f"np.mean({hits})", "np.sum(self.predict(x).argmax() == t.argmax()) / len(x)"))
    columns = "np.sum(self.predict(x).argmax(axis=0) == t.argmax(axis=0)) / len(x)"
    slip(
        "accuracy-axis",
        "accuracy looks down the columns. Which axis holds one sample's classes?",
        (f"np.mean({hits})", columns),
    )


def add_numerical_slips(network: Exercise) -> None:
    slip, slope = network.slip, "numerical_gradient(lambda _: self.loss(x, t), param)"
    slip(
        "numerical-zeros",
        "Every numerical slope is 0, so the loss never sees the change. Does f work the loss out anew, and is it "
        "the arrays of params themselves that are changed?",
        (slope, "0 * param"),
    )
    slip(
        "numerical-passes-weights",
        "f puts its argument into the loss in place of x. It should ignore it.",
        ("lambda _: self.loss(x", "lambda x: self.loss(x"),
    )


def add_backward_slips(network: Exercise) -> None:
    """For a network that is built from layers."""
    slip = network.slip
    slip(
        "no-forward",
        "gradient goes backward before the layers have seen the batch. Work out the loss first.",
        ("        self.loss(x, t)\n", ""),
    )
    slip(
        "starts-from-loss",
        "The backward pass starts from the loss. It should start from 1.",
        ("backward(1)", "backward(self.loss(x, t))"),
    )
    slip(
        "returns-parameters",
        "gradient returns the parameters themselves, not their gradients.",
        (".dW", ".W"),
        (".db", ".b"),
    )


def add_parameter_slips(layer: Exercise, *names: str) -> None:
    """For a layer that keeps the arrays called `names`, and sets their gradients."""
    layer.slip(
        "copies-parameters",
        f"The layer keeps copies of {' and '.join(names)}, so it never sees what training does to them.",
        *[(f"= {name}\n", f"= {name}.copy()\n") for name in names],
    )
    layer.slip(
        "accumulates",
        "Each backward adds to the gradients of the one before. Set them afresh.",
        *[(f"self.d{name} = ", f'self.d{name} = getattr(self, "d{name}", 0) + ') for name in names],
    )
