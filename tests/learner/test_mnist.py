"""The loader, its cache, and damaged data."""

import gzip
import hashlib
import shutil

import numpy as np
import pytest

from fishbook import load_mnist
from fishbook.basics.errors import FishbookError
from fishbook.book import mnist
from fishbook.solutions.ch03_network import batch_accuracy

SHA256 = {
    "train-images-idx3-ubyte": "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db",
    "train-labels-idx1-ubyte": "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5",
    "t10k-images-idx3-ubyte": "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7",
    "t10k-labels-idx1-ubyte": "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2",
}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def datasets(tmp_path, monkeypatch, cache):
    monkeypatch.setattr(mnist, "DATASETS", shutil.copytree(mnist.DATASETS, tmp_path / "datasets"))
    return mnist.DATASETS


@pytest.mark.parametrize("name", SHA256)
def test_the_data_is_the_original(name):
    assert hashlib.sha256(gzip.decompress((mnist.DATASETS / f"{name}.gz").read_bytes())).hexdigest() == SHA256[name]


def test_the_default_form():
    (x_train, t_train), (x_test, t_test) = load_mnist()
    assert (x_train.shape, x_train.dtype, x_train.min(), x_train.max()) == ((60000, 784), np.float32, 0, 1)
    assert (x_test.shape, t_train.shape, t_test.dtype) == ((10000, 784), (60000,), np.uint8)
    assert (t_train[:5].tolist(), t_test[:5].tolist()) == ([5, 0, 4, 1, 9], [7, 2, 1, 0, 4])


def test_the_other_forms_and_that_the_arrays_are_the_callers():
    for _ in range(2):
        (x, t), _ = load_mnist(False, False, True)
        assert (x.shape, x.dtype, x[0].sum()) == ((60000, 1, 28, 28), np.uint8, 27525)
        assert (t.shape, t.dtype.kind, t[0].tolist()) == ((60000, 10), "f", [0, 0, 0, 0, 0, 1, 0, 0, 0, 0])
        x[:], t[:] = 0, 0


def test_the_chapter_3_weights_read_97_percent():
    assert batch_accuracy(mnist.load_weights(), *load_mnist()[1], 1000) >= 0.97


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:5000], lambda data: b"", lambda data: bytes(len(data)), lambda data: b"\x01" + data[1:]],
    ids=["cut", "empty", "zeroed", "one byte"],
)
def test_a_damaged_cache_is_mended(cache, damage):
    expected = mnist.read_part("t10k")
    whole = {path: path.read_bytes() for path in cache.iterdir()}
    for path, data in whole.items():
        path.write_bytes(damage(data))
    assert all(map(np.array_equal, mnist.read_part("t10k"), expected))
    assert len(whole) == 2 and {path: path.read_bytes() for path in cache.iterdir()} == whole


def test_a_cache_that_cannot_be_written_is_no_problem(cache):
    cache.write_text("a file where the folder should be, which stops even root")
    assert mnist.read_part("t10k")[1][:3].tolist() == [7, 2, 1]


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:999], lambda data: b"", lambda data: data[:500] + bytes(50) + data[550:], gzip.compress],
    ids=["cut", "empty", "zeroed", "other contents"],
)
@pytest.mark.parametrize("name", ["t10k-labels-idx1-ubyte.gz", "ch03_weights.npz"])
def test_a_damaged_data_file_is_named(datasets, name, damage):
    (datasets / name).write_bytes(damage((datasets / name).read_bytes()))
    with pytest.raises(FishbookError, match=f"{name} is missing or damaged"):
        mnist.read_part("t10k")
        mnist.load_weights()
