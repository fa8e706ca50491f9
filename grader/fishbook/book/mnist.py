"""MNIST, read from the kit's own files. Nothing is ever downloaded."""

import gzip
import math
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from fishbook import solutions
from fishbook.authoring import IN_A_BROWSER, Array, FishbookError, cache, say

DATASETS = Path(solutions.__file__).parents[1] / "datasets"
Images = tuple[Array, Array]

# Each file's shape, and the checksum of its contents after the header.
FILES = {
    "train-images-idx3-ubyte": ((60000, 784), 0x0A3ED0DFC82F7031),
    "train-labels-idx1-ubyte": ((60000,), 0xFA0694E9E9AD342E),
    "t10k-images-idx3-ubyte": ((10000, 784), 0x7B89CF2F5F37FE51),
    "t10k-labels-idx1-ubyte": ((10000,), 0xA742D49C6CD27A16),
}


def load_mnist(normalize: bool = True, flatten: bool = True, one_hot_label: bool = False) -> tuple[Images, Images]:
    """Return (x_train, t_train), (x_test, t_test). The arrays are yours to change.

    normalize:      float32 pixels from 0 to 1; otherwise uint8 from 0 to 255
    flatten:        images of shape (N, 784); otherwise (N, 1, 28, 28)
    one_hot_label:  float labels of shape (N, 10); otherwise uint8 digits of shape (N,)
    """
    train, test = (prepare(*read_part(part), normalize, flatten, one_hot_label) for part in ("train", "t10k"))
    return train, test


def prepare(pixels: Array, labels: Array, normalize: bool, flatten: bool, one_hot_label: bool) -> Images:
    """Put raw pixels and labels in the form that `load_mnist` describes."""
    x = np.divide(pixels, 255, dtype=np.float32) if normalize else pixels
    return x if flatten else x.reshape(-1, 1, 28, 28), np.eye(10)[labels] if one_hot_label else labels


def read_part(part: str) -> Images:
    """The raw pixels and labels of "train" or "t10k"."""
    return read_file(f"{part}-images-idx3-ubyte"), read_file(f"{part}-labels-idx1-ubyte")


def load_weights() -> dict[str, Array]:
    """The trained 784-50-100-10 network of chapter 3: W1, b1, W2, b2, W3 and b3."""
    from zipfile import BadZipFile

    path = DATASETS / "ch03_weights.npz"
    try:
        with path.open("rb") as file:
            arrays = np.load(file)
            return {name: arrays[name] for name in ("W1", "b1", "W2", "b2", "W3", "b3")}
    except (OSError, EOFError, ValueError, KeyError, BadZipFile, zlib.error) as error:
        raise _damaged(path) from error


def read_file(name: str) -> Array:
    shape, checksum = FILES[name]
    packed = DATASETS / f"{name}.gz"

    def unpack() -> Array:
        try:
            contents = np.frombuffer(gzip.decompress(packed.read_bytes()), np.uint8)[-math.prod(shape) :].copy()
        except (OSError, EOFError, zlib.error) as error:
            raise _damaged(packed) from error
        if not _is_whole(contents, shape, checksum):
            raise _damaged(packed)
        return contents

    return cached(name, shape, checksum, unpack)


def cached(name: str, shape: tuple[int, ...], checksum: int, make: Callable[[], Array]) -> Array:
    """Bytes from the user's cache folder. If they are missing or damaged there, they are made again and kept."""
    contents = cache.read(f"{name}.v1")
    if contents is None or not _is_whole(contents, shape, checksum):
        contents = np.ascontiguousarray(make())
        cache.keep(f"{name}.v1", contents.tobytes())
    return contents.reshape(shape)


def _is_whole(contents: Array, shape: tuple[int, ...], checksum: int) -> bool:
    # A sum of 64-bit words finds cut, zeroed and flipped bytes in a tenth of the time of a CRC.
    return contents.size == math.prod(shape) and int(contents.view("<u8").sum()) == checksum


def _damaged(path: Path) -> FishbookError:
    if IN_A_BROWSER:
        wording = "This site lacks the data file {name}, or it is damaged. Your code is not at fault."
        return FishbookError(say(wording, name=path.name))
    message = say(
        "The data file {path} is missing or damaged. Your code is not at fault. "
        "Run `git restore datasets` in your clone, or install fishbook again.",
        path=str(path),
    )
    return FishbookError(message)
