"""The mistakes that the two-layer networks of chapters 4 and 5 share."""

from fishbook.engine.exercise import Exercise


def add_network_slips(network: Exercise) -> None:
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
    columns = "np.sum(self.predict(x).argmax(axis=0) == t.argmax(axis=0)) / len(x)"
    slip(
        "accuracy-axis",
        "accuracy looks down the columns. Which axis holds one sample's classes?",
        (f"np.mean({hits})", columns),
    )
    slope = "numerical_gradient(lambda _: self.loss(x, t), param)"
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
