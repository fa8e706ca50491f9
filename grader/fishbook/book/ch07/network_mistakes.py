"""Chapter 7: what goes wrong in SimpleConvNet."""

from ..network_slips import add_backward_slips, add_numerical_slips
from .checks import SimpleConvNet

add_numerical_slips(SimpleConvNet)
add_backward_slips(SimpleConvNet)
slip, POOLED = SimpleConvNet.slip, "filter_num * (out_h // 2) ** 2"
slip(
    "pooling-not-counted",
    "W2 is sized for the convolution's output. Pooling shrinks it first.",
    ("out_h // 2", "out_h"),
)
slip(
    "pooled-halved-once", "W2 has twice too many rows. Pooling halves both height and width.", (POOLED, f"2 * {POOLED}")
)
slip("filters-not-counted", "W2 is sized for one channel. Each filter makes a channel.", (POOLED, "(out_h // 2) ** 2"))
slip("pad-not-counted", "W2's size leaves the padding out.", (" + 2 * pad", ""))
slip("stride-not-counted", "W2's size leaves the stride out.", (" // stride", ""))
slip("float-size", "W2's number of rows is a float. `/` gives a float, but `//` does not.", ("out_h // 2", "out_h / 2"))
slip(
    "one-channel",
    "W1 is made for one channel. Take the number from input_dim.",
    ("filter_num, channels,", "filter_num, 1,"),
)
slip(
    "stride-and-pad-swapped",
    "Convolution gets pad before stride. It takes stride first.",
    ("b1, stride, pad", "b1, pad, stride"),
)
slip("convolution-defaults", "Convolution does not get conv_param's stride and pad.", ("b1, stride, pad", "b1"))
slip("pooling-stride", "Pooling moves one pixel at a time. Its stride should be 2.", ("(2, 2, 2)", "(2, 2, 1)"))
slip("no-first-relu", "There is no Relu after the Convolution.", ("Relu(), Pooling", "Pooling(1, 1, 1), Pooling"))
slip(
    "no-second-relu",
    "There is no Relu between the two Affine layers.",
    ("Relu(), Affine", "Affine(np.eye(hidden_size), 0), Affine"),
)
slip(
    "relu-on-scores",
    "A Relu follows the last Affine. The scores need none.",
    ("b3)]", "b3), Relu()]"),
    ("output = ", "output, _ = "),
)
slip(
    "softmax-in-predict",
    "predict gives probabilities. It should give the scores: the loss layer applies the softmax.",
    ("return x", "return np.exp(x) / np.exp(x).sum(axis=1, keepdims=True)"),
)
slip(
    "flattens-channels-last",
    "The channels are moved last before flattening. Just reshape.",
    ("x.reshape(len", "x.transpose(0, 2, 3, 1).reshape(len"),
)
slip(
    "flattens-the-batch",
    "The whole batch is flattened into one row. Keep a row for each image.",
    ("x.reshape(len(x), -1)", "x.ravel()"),
)
slip(
    "layers-hold-copies",
    "The layers have other arrays than params has, so they never see an update.",
    *[(f"(W{k}, b{k}", f"(W{k}.copy(), b{k}.copy()") for k in "123"],
)
slip("accuracy-count", "accuracy gives the number of right images. Turn it into a share.", ("right / len(x)", "right"))
slip(
    "accuracy-percent", "accuracy gives a percentage. The share runs from 0 to 1.", ("right / len", "100 * right / len")
)
slip(
    "accuracy-divisor",
    "accuracy divides by batch_size, not by the number of images.",
    ("right / len(x)", "right / batch_size"),
)
slip(
    "accuracy-shares-added",
    "accuracy adds up each batch's share, then divides by the number of images.",
    ("np.sum", "np.mean"),
)
slip("accuracy-last-batch", "Only the last batch is counted. Is it = where it should be +=?", ("right += ", "right = "))
slip(
    "accuracy-first-batch",
    "The first batch is counted every time. Move the slice along.",
    ("start, start + batch_size", "batch_size"),
)
slip("accuracy-skips-last", "The last batch is left out.", ("0, len(x), ", "0, len(x) - batch_size, "))
slip("accuracy-counts-wrong", "accuracy gives the share of wrong images.", ("== labels", "!= labels"))
slip(
    "accuracy-one-hot", "accuracy compares classes with one-hot rows. Turn t into labels first.", ("== labels", "== t")
)
slip(
    "accuracy-all-labels",
    "Each batch is compared with all the labels. Slice them as you slice x.",
    ("labels[batch]", "labels"),
)
slip("not-reversed", "backward is called from the first layer to the last.", ("reversed(", "("))
slip("two-layers-only", "The gradients of W3 and b3 are missing.", (', "W3": output.dW', ""), (', "b3": output.db', ""))
