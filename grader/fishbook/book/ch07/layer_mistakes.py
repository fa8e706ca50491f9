"""Chapter 7: what goes wrong in Convolution and Pooling."""

from ..network_slips import add_parameter_slips
from .checks import Convolution, Pooling

FLOAT_SIZE = "out_h or out_w is a float, which cannot be a size. `/` gives a float, but `//` does not."

for layer, channels in ((Convolution, "FN"), (Pooling, "C")):
    slip, OUT = layer.slip, f"N, out_h, -1, {channels}).transpose(0, 3, 1, 2)"
    slip(
        "forward-no-transpose",
        "forward reshapes straight to (N, channels, out_h, out_w), but the numbers come channel last. "
        "Reshape in the order that they have, then transpose.",
        (OUT, f"N, {channels}, out_h, -1)"),
    )
    slip(
        "channels-last",
        "forward leaves the channels on the last axis. Move them to axis 1.",
        (".transpose(0, 3, 1, 2)", ""),
    )
    slip("height-and-width-swapped", "forward's transpose swaps height and width.", ("0, 3, 1, 2", "0, 3, 2, 1"))
    slip("sides-cut-wrongly", "forward reshapes with out_w before out_h.", ("out_h, -1", "-1, out_h"))
    slip("float-size", FLOAT_SIZE, (" // ", " / "))
    slip(
        "backward-no-transpose",
        "backward flattens dout with its channels still on axis 1. Undo forward's transpose first.",
        (".transpose(0, 2, 3, 1)", ""),
    )
    slip(
        "backward-same-transpose",
        "backward repeats forward's transpose. It needs the one that undoes it: channels go last.",
        ("0, 2, 3, 1", "0, 3, 1, 2"),
    )
    slip("backward-sides-swapped", "backward's transpose of dout swaps height and width.", ("0, 2, 3, 1", "0, 3, 2, 1"))
    slip(
        "returns-rows",
        "backward returns the gradient of the windows. col2im turns it into dx.",
        ("return col2im(", "return dcol  # "),
    )

slip, FILTERS, DW = Convolution.slip, "self.W.reshape(FN, -1)", "(rows.T @ self.col)"
slip("no-bias", "forward never adds b.", (" + self.b", ""))
slip("bias-subtracted", "forward subtracts b, but should add it.", ("+ self.b", "- self.b"))
slip(
    "bias-in-the-sum",
    "b is added once for each number of the window. Add it once, after the sum.",
    ("+ self.b", "+ self.b * self.W[0].size"),
)
slip(
    "filters-flipped",
    "The filters are flipped, as in mathematics. Here they are used as they are.",
    (FILTERS, "self.W[:, :, ::-1, ::-1].reshape(FN, -1)"),
)
slip(
    "filters-cut-wrongly",
    "W is reshaped straight to a column for each filter, which mixes them. Give each a row, then transpose.",
    (FILTERS, "self.W.reshape(-1, FN).T"),
)
slip(
    "filters-not-transposed",
    "In forward's product, the filters are rows. They must be columns.",
    ("-1).T + ", "-1) + "),
)
slip(
    "im2col-defaults",
    "forward does not hand stride and pad on to im2col.",
    ("(x, filter_h, filter_w, self.stride, self.pad)", "(x, filter_h, filter_w)"),
)
slip(
    "col2im-defaults",
    "backward does not hand stride and pad on to col2im.",
    ("shape, filter_h, filter_w, self.stride, self.pad)", "shape, filter_h, filter_w)"),
)
slip("ignores-pad", "pad is not used.", ("= pad", "= 0"))
slip("ignores-stride", "stride is not used.", ("= stride", "= 1"))
slip("db-total", "db is one number. It needs one for each filter.", ("axis=0", ""))
slip("db-mean", "db is a mean, but should be a sum.", ("rows.sum", "rows.mean"))
slip("db-axis", "db is summed over the filters. It needs one number for each filter.", ("axis=0", "axis=1"))
slip("db-over-images-only", "db is summed over the images only. Sum over the places too.", ("rows.sum", "dout.sum"))
slip(
    "dW-no-transpose",
    "dW has a column for each filter when it is reshaped, which mixes them. W has the filters on axis 0.",
    (DW, "(self.col.T @ rows)"),
)
slip("dW-flat", "dW is still a matrix. Give it the shape of W.", (".reshape(self.W.shape)", ""))
slip("dW-flat", "dW is still a matrix. Transpose it, and give it the shape of W.", (".reshape(self.W.shape)", ".T"))
slip(
    "dW-mean", "dW is divided by the batch size. The loss layer has already done that.", (DW, f"(1 / len(dout) * {DW})")
)
slip(
    "dx-flipped",
    "backward flips the filters. With col2im that is not needed.",
    (f"rows @ {FILTERS}", "rows @ self.W[:, :, ::-1, ::-1].reshape(FN, -1)"),
)
add_parameter_slips(Convolution, "W", "b")

slip, LARGEST = Pooling.slip, "windows[np.arange(len(windows)), self.winners]"
SCATTER = "dwindows[np.arange(dout.size), self.winners] = dout.transpose(0, 2, 3, 1).ravel()"
slip(
    "average",
    "forward gives each window's mean. This layer keeps the largest number.",
    (LARGEST, "windows.mean(axis=1)"),
)
slip("smallest", "forward keeps the smallest number of each window.", ("argmax", "argmin"))
slip("returns-places", "forward gives where the largest number is, not the number itself.", (LARGEST, "self.winners"))
slip(
    "floor-at-zero",
    "A window of negative numbers gives 0. Does the search for the largest start from 0?",
    (LARGEST, f"np.maximum({LARGEST}, 0)"),
)
slip(
    "max-axis", "The largest is taken down the columns. Which axis holds one window?", (LARGEST, "windows.max(axis=0)")
)
slip(
    "across-channels",
    "The largest is taken over all channels at once. Give each channel's window its own row.",
    (LARGEST, "col.max(axis=1)"),
)
slip(
    "channels-mixed",
    "A row of im2col is split as if its channels alternated. Each channel's window is in one piece.",
    ("col.reshape(-1, self", "col.reshape(len(col), -1, C).transpose(0, 2, 1).reshape(-1, self"),
)
slip("stride-is-window", "The window always moves by its own height. Use stride.", ("= stride", "= pool_h"))
slip("ignores-stride", "stride is not used: the window moves one pixel at a time.", ("= stride", "= 1"))
slip("sides-swapped", "pool_h and pool_w have changed places.", ("= pool_h", "= (pool_w)"), ("= pool_w", "= pool_h"))
slip("square-window", "pool_h is used for the width too.", ("= pool_w", "= pool_h"))
slip(
    "backward-to-all",
    "Every pixel of a window gets dout. Only the largest should.",
    (SCATTER, "dwindows += dout.transpose(0, 2, 3, 1).reshape(-1, 1)"),
)
slip(
    "backward-shares",
    "dout is shared out over the window, as in average pooling. The largest gets it all.",
    (SCATTER, "dwindows += dout.transpose(0, 2, 3, 1).reshape(-1, 1) / dwindows.shape[1]"),
)
slip(
    "backward-to-corner",
    "dout always goes to the window's first pixel. Remember where the largest was.",
    ("size), self.winners]", "size), 0]"),
)
slip(
    "backward-all-rows",
    "dout goes to every row at once. Pair each row's number with its own column.",
    ("dwindows[np.arange(dout.size), ", "dwindows[:, "),
)
slip(
    "ignores-dout",
    "backward gives 1 at each largest pixel, but never multiplies by dout.",
    ("= dout.transpose(0, 2, 3, 1).ravel()", "= 1"),
)
slip("starts-from-ones", "Pixels that won no window get 1. They should get 0.", ("np.zeros", "np.ones"))
