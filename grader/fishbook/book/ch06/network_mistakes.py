"""Chapter 6: what goes wrong in DeeperNet."""

from ..network_slips import add_accuracy_slips
from .checks import DeeperNet
from .deeper_net import DROPS_IN_TESTS, NO_DROPOUT

add_accuracy_slips(DeeperNet)
slip, NORM, DROP = DeeperNet.slip, "norm.forward(affine.forward(x), train_flg)", "relu.forward(x), train_flg"
slip("xavier-for-he", "The weights are Xavier's. A network with ReLU takes He's.", ("he_weights", "xavier_weights"))
slip(
    "gamma-and-beta-swapped",
    "BatchNormalization gets beta first. It takes gamma first.",
    ("(gamma, beta)", "(beta, gamma)"),
)
slip(
    "layers-hold-copies",
    "The Affine layers have other arrays than params has, so they never see an update.",
    ("Affine(W, b)", "Affine(W.copy(), b.copy())"),
)
slip(
    "norm-holds-copies",
    "BatchNormalization has another gamma and beta than params has, so it never sees an update.",
    ("(gamma, beta)", "(gamma.copy(), beta.copy())"),
)
slip("no-relu", "The blocks have no Relu.", ("Relu()", "Dropout(0)"))
slip("no-batch-norm", "predict leaves BatchNormalization out.", (NORM, "affine.forward(x)"))
slip(
    "relu-before-norm",
    "Relu comes before BatchNormalization. Here it comes after.",
    (NORM, "norm.forward(relu.forward(affine.forward(x)), train_flg)"),
    (DROP, "x, train_flg"),
)
slip(
    "softmax-in-predict",
    "predict gives probabilities. It should give the scores: the loss layer applies the softmax.",
    ("return self.output.forward(x)", "e = np.exp(self.output.forward(x))\n        return e / e.sum(1, keepdims=True)"),
)
slip(
    "relu-on-scores",
    "A Relu follows the last Affine. The scores need none.",
    ("self.output.forward(x)", "Relu().forward(self.output.forward(x))"),
)
slip(
    "norm-without-flag",
    "BatchNormalization trains at test time too. Hand train_flg on to it.",
    (NORM, "norm.forward(affine.forward(x))"),
)
slip("drops-at-test-time", DROPS_IN_TESTS, (DROP, "relu.forward(x)"))
slip("no-dropout", NO_DROPOUT, ("Dropout(dropout_ratio)", "Dropout(0)"))
slip(
    "default-dropout",
    "Dropout uses its own default of 0.5. Give it dropout_ratio.",
    ("Dropout(dropout_ratio)", "Dropout()"),
)
slip("loss-without-flag", "loss does not hand train_flg on to predict.", ("predict(x, train_flg)", "predict(x)"))
slip(
    "loss-always-trains",
    "loss predicts in training even at test time. Hand train_flg on.",
    ("predict(x, train_flg)", "predict(x, True)"),
)
slip("no-penalty", "The loss lacks the penalty of weight decay.", (" + penalty", ""))
slip("penalty-subtracted", "The penalty is subtracted from the loss, but should be added.", ("+ penalty", "- penalty"))
slip(
    "accuracy-trains",
    "accuracy predicts in training, which changes the running values.",
    ("predict(x).", "predict(x, True)."),
)
slip(
    "gradient-at-test-time",
    "gradient goes forward as at test time. It needs train_flg True.",
    ("predict(x, True)", "predict(x)"),
)
slip(
    "no-forward",
    "gradient goes backward before the layers have seen the batch.",
    ("self.last_layer.forward(self.predict(x, True), t)", "pass"),
)
slip(
    "not-reversed", "Within a block, backward is called from the first layer to the last.", ("reversed(block)", "block")
)
slip(
    "skips-norm",
    "The backward pass leaves out BatchNormalization's dx.",
    (
        "dout = layer.backward(dout)",
        "dx = layer.backward(dout)\n                dout = dout if layer is block[1] else dx",
    ),
)
slip("skips-dropout", "The backward pass leaves Dropout out.", ("reversed(block)", "reversed(block[:3])"))
slip("no-decay-gradient", "The gradients of the weights lack weight decay's part.", (" + pulls.get(key, 0)", ""))
slip("decay-subtracted", "Weight decay's gradient is subtracted, but should be added.", ("+ pulls", "- pulls"))
slip(
    "decay-replaces-gradient",
    "Each W's gradient is weight decay's alone. Add the two.",
    ("grads[key] + pulls.get(key, 0)", "pulls.get(key, grads[key])"),
)
slip(
    "last-weight-not-decayed",
    "The last W's gradient lacks weight decay's part.",
    ("pulls.get(key, 0)", 'pulls.get(key, 0) * (key != f"W{self.depth}")'),
)
slip(
    "decays-everything",
    "Weight decay is added to every gradient. Only the Ws get it.",
    ("pulls.get(key, 0)", "self.weight_decay_lambda * self.params[key]"),
)
slip(
    "no-norm-gradients",
    "The gradients of the gammas and betas are missing.",
    ("key in self.params}", 'key in self.params if key[:2] not in ("ga", "be")}'),
)
