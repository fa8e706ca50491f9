"""What goes wrong in both Convolution and Pooling, mostly as they move axes."""

from typing import Any

from fishbook.authoring import Array, Exercise

RETURNS_ROWS = "backward returns the gradient of the windows. col2im turns it into dx."


def add_axis_mistakes(layer: Exercise) -> None:
    def result(self: Any, x: Array) -> Array:
        """The right numbers as they come, with shape (N, out_h, out_w, channels)."""
        return layer.reference.forward(self, x).transpose(0, 2, 3, 1)

    def backward_from(self: Any, numbers: Array, dout: Array) -> Array:
        """Go on rightly from `numbers`, taking them to be dout's in the order (N, out_h, out_w, channels)."""
        N, channels, out_h, out_w = dout.shape
        return layer.reference.backward(self, numbers.reshape(N, out_h, out_w, channels).transpose(0, 3, 1, 2))

    @layer.mistake(
        "forward reshapes straight to (N, channels, out_h, out_w), but the numbers come channel last. "
        "Reshape in the order that they have, then transpose.",
        method="forward",
    )
    def forward_no_transpose(self: Any, x: Array) -> Array:
        out = result(self, x)
        N, out_h, out_w, channels = out.shape
        return out.reshape(N, channels, out_h, out_w)

    @layer.mistake("forward leaves the channels on the last axis. Move them to axis 1.", method="forward")
    def channels_last(self: Any, x: Array) -> Array:
        return result(self, x)

    @layer.mistake("forward's transpose swaps height and width.", method="forward")
    def height_and_width_swapped(self: Any, x: Array) -> Array:
        return result(self, x).transpose(0, 3, 2, 1)

    @layer.mistake("forward reshapes with out_w before out_h.", method="forward")
    def sides_cut_wrongly(self: Any, x: Array) -> Array:
        out = result(self, x)
        N, out_h, out_w, channels = out.shape
        return out.reshape(N, out_w, out_h, channels).transpose(0, 3, 1, 2)

    layer.edit(
        "float-size",
        "out_h or out_w is a float, which cannot be a size. `/` gives a float, but `//` does not.",
        "//",
        "/",
    )

    @layer.mistake(
        "backward flattens dout with its channels still on axis 1. Undo forward's transpose first.", method="backward"
    )
    def backward_no_transpose(self: Any, dout: Array) -> Array:
        return backward_from(self, dout, dout)

    @layer.mistake(
        "backward repeats forward's transpose. It needs the one that undoes it: channels go last.", method="backward"
    )
    def backward_same_transpose(self: Any, dout: Array) -> Array:
        return backward_from(self, dout.transpose(0, 3, 1, 2), dout)

    @layer.mistake("backward's transpose of dout swaps height and width.", method="backward")
    def backward_sides_swapped(self: Any, dout: Array) -> Array:
        return backward_from(self, dout.transpose(0, 3, 2, 1), dout)
