"""How a window slides over a batch of images, and the shapes that follow from it."""

import math
from typing import NamedTuple


class Windows(NamedTuple):
    shape: tuple[int, int, int, int]  # of the images
    height: int
    width: int
    stride: int = 1
    pad: int = 0

    @property
    def steps(self) -> tuple[int, ...]:
        """The last arguments of a call. Defaults are left out, so that they are checked too."""
        return (self.stride, self.pad) if self.pad else (self.stride,) if self.stride != 1 else ()

    @property
    def places(self) -> list[int]:
        """out_h and out_w."""
        sides = zip(self.shape[2:], (self.height, self.width), strict=True)
        return [(image + 2 * self.pad - window) // self.stride + 1 for image, window in sides]

    @property
    def col_shape(self) -> tuple[int, int]:
        return self.shape[0] * math.prod(self.places), self.shape[1] * self.height * self.width

    def of(self, images: int) -> "Windows":
        return self._replace(shape=(images, *self.shape[1:]))
