"""What goes wrong in DeeperNet's gradient."""

from typing import Any

from fishbook.authoring import Array
from fishbook.solutions import ch06_techniques as right

from ..checks import DeeperNet

Arrays = dict[str, Array]
mistake, edit = DeeperNet.mistake, DeeperNet.edit


class InSteps(right.DeeperNet):
    """A right answer, cut into steps. A mistake replaces one of them."""

    def gradient(self, x: Array, t: Array) -> Arrays:
        self.last_layer.forward(self.predict(x, True), t)
        dout = self.output.backward(self.last_layer.backward(1))
        for block in reversed(self.blocks):
            dout = self.back_through_block(dout, *block)

        grads = {f"W{self.depth}": self.output.dW, f"b{self.depth}": self.output.db}
        for k, (affine, norm, _, _) in enumerate(self.blocks, start=1):
            grads |= {f"W{k}": affine.dW, f"b{k}": affine.db, f"gamma{k}": norm.dgamma, f"beta{k}": norm.dbeta}
        return {key: self.with_decay(key, grads[key], self.weight_decay_lambda * W) for key, W in self.params.items()}

    def back_through_block(self, dout: Array, affine: Any, norm: Any, relu: Any, dropout: Any) -> Array:
        return affine.backward(norm.backward(relu.backward(dropout.backward(dout))))

    def with_decay(self, key: str, grad: Array, pull: Array) -> Array:
        return grad + pull if key.startswith("W") else grad


edit(
    "gradient-at-test-time",
    "gradient goes forward as at test time. It needs train_flg True.",
    "x, True",
    "x",
    method="gradient",
)


@mistake("gradient goes backward before the layers have seen the batch.", method="gradient")
def no_forward(self: Any, x: Array, t: Array) -> Array:
    return self.last_layer.backward(1)  # it gets no further, since the layer has stored nothing


@mistake("Within a block, backward is called from the first layer to the last.")
class NotReversed(InSteps):
    def back_through_block(self, dout: Array, affine: Any, norm: Any, relu: Any, dropout: Any) -> Array:
        return dropout.backward(relu.backward(norm.backward(affine.backward(dout))))


@mistake("The backward pass leaves out BatchNormalization's dx.")
class SkipsNorm(InSteps):
    def back_through_block(self, dout: Array, affine: Any, norm: Any, relu: Any, dropout: Any) -> Array:
        dout = relu.backward(dropout.backward(dout))
        norm.backward(dout)
        return affine.backward(dout)


@mistake("The backward pass leaves Dropout out.")
class SkipsDropout(InSteps):
    def back_through_block(self, dout: Array, affine: Any, norm: Any, relu: Any, dropout: Any) -> Array:
        return affine.backward(norm.backward(relu.backward(dout)))


@mistake("The gradients of the weights lack weight decay's part.")
class NoDecayGradient(InSteps):
    def with_decay(self, key: str, grad: Array, pull: Array) -> Array:
        return grad


edit(
    "decay-subtracted",
    "Weight decay's gradient is subtracted, but should be added.",
    "+ pulls",
    "- pulls",
    method="gradient",
)


@mistake("Each W's gradient is weight decay's alone. Add the two.")
class DecayReplacesGradient(InSteps):
    def with_decay(self, key: str, grad: Array, pull: Array) -> Array:
        return pull if key.startswith("W") else grad


@mistake("The last W's gradient lacks weight decay's part.")
class LastWeightNotDecayed(InSteps):
    def with_decay(self, key: str, grad: Array, pull: Array) -> Array:
        return grad if key == f"W{self.depth}" else super().with_decay(key, grad, pull)


@mistake("Weight decay is added to every gradient. Only the Ws get it.")
class DecaysEverything(InSteps):
    def with_decay(self, key: str, grad: Array, pull: Array) -> Array:
        return grad + pull


@mistake("The gradients of the gammas and betas are missing.", method="gradient")
def no_norm_gradients(self: Any, x: Array, t: Array) -> Arrays:
    grads = right.DeeperNet.gradient(self, x, t)
    return {key: grad for key, grad in grads.items() if not key.startswith(("gamma", "beta"))}
