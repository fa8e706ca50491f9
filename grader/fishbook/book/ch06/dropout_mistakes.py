"""Chapter 6: what goes wrong in Dropout. The checks' rules name most of these for any random numbers."""

from ..toolbox import CHANGES_X
from .checks import Dropout
from .dropout import MESSAGES

DRAW, TEST, TRAIN, BACK = "np.random.rand(*x.shape)", "x * self.keep", "x * self.is_kept", "dout * self.is_kept"


def slip(name: str, *edits: tuple[str, str]) -> None:
    Dropout.slip(name, MESSAGES[name], *edits)


slip("drops-nothing", (TRAIN, "x"))
slip("drops-nothing", ("= True", "= False"))
slip("ratio-is-kept", ("< self.keep", "> self.keep"))
slip("wrong-share", ("random.rand", "random.randn"))
slip("wrong-share", ("1 - dropout_ratio", "0.5"))
slip("not-x", (TRAIN, "self.is_kept"))
slip("not-x", (" < self.keep", ""))
slip("training-scale", (TRAIN, f"{TRAIN} * self.keep"))
slip("training-scale", (TRAIN, f"{TRAIN} / (1 - self.keep)"))
slip("mask-is-shared", (DRAW, "np.resize(np.random.permutation(x.shape[-1]) / x.shape[-1], x.shape)"))
slip("same-mask", ("np.random.", "np.random.RandomState(0)."))
slip("drops-at-test-time", ("not train_flg", "False"))
slip("never-scaled", (TEST, "x"))
slip("scaled-twice", (TRAIN, f"{TRAIN} / self.keep"), (BACK, f"{BACK} / self.keep"))
slip("test-scale", (TEST, "x * (1 - self.keep)"))
slip("test-scale", (TEST, "x / self.keep"))
slip("backward-drops-nothing", (BACK, "dout"))
slip("backward-inverted", (BACK, "dout * ~self.is_kept"))
slip("backward-other-mask", (BACK, "dout * (np.random.rand(*dout.shape) < self.keep)"))
slip("backward-scale", (BACK, "self.is_kept"))
slip("backward-scale", (TEST, "x"), (TRAIN, f"{TRAIN} / self.keep"))
slip("mask-from-output", (f"{DRAW} < self.keep", f"({DRAW} < self.keep) & (x != 0)"))
Dropout.slip("changes-its-input", CHANGES_X, (TRAIN, "np.multiply(x, self.is_kept, out=x)"))
Dropout.slip(
    "shape-as-one-argument",
    "np.random.rand takes each size as an argument of its own. A * in front of the shape unpacks it.",
    ("*x.shape", "x.shape"),
)
