"""From an image file to MNIST's form."""

import struct
import zlib
from types import SimpleNamespace

import numpy as np
import pytest
from kit import CATALOG
from PIL import Image, ImageDraw, ImageOps

from fishbook.authoring import FishbookError
from fishbook.demos.image_files import expanded, opened
from fishbook.demos.runs import runs

READER = runs(CATALOG)[CATALOG.chapter("ch05")].reader
KITS = SimpleNamespace(**{CATALOG.item(id).name: CATALOG.item(id).reference for id in READER.prepares_with})
SEVEN = [(0, 0), (0.7, 0), (0.25, 1)]  # no turn or mirror leaves it as it is


def seven(on=None, ink="black", at=(70, 40), height=100, pen=9):
    image = on or Image.new("RGB", (240, 180), "white")
    ImageDraw.Draw(image).line([(at[0] + x * height, at[1] + y * height) for x, y in SEVEN], ink, pen, "curve")
    return image


def ruled(first=-10, gap=27):
    image = Image.new("RGB", (240, 180), "ivory")
    for row in range(first, 190, gap):
        ImageDraw.Draw(image).line([(0, row), (240, row + 12)], (110, 140, 200), 1)
    ImageDraw.Draw(image).line([(30, 0), (22, 180)], (220, 110, 110), 1)
    return image


def badly_lit(image, noise=8):
    x, y = np.meshgrid(np.linspace(0, 1, image.width), np.linspace(0, 1, image.height))
    light = (1 - 0.5 * x) * (1 - 0.35 * np.exp(-((x - 0.3) ** 2 + (y - 0.6) ** 2) * 20))
    grain = np.random.default_rng(0).normal(0, noise, (*x.shape, 1))
    return Image.fromarray((np.array(image) * light[..., None] + grain).clip(0, 255).astype(np.uint8))


def clear():
    return Image.new("RGBA", (240, 180))


def prepared(image, folder, name="digit.png", **options):
    image.save(folder / name, **options)
    return READER.prepare(KITS, opened(folder / name))


def is_the_seven(found, folder):
    plain = prepared(seven(), folder).steps[-1].image
    # Centring moves by whole pixels, so two alike digits can end up one apart.
    moved = [np.roll(plain, (down, across), (0, 1)) for down in (-1, 0, 1) for across in (-1, 0, 1)]
    return max(np.corrcoef(found.steps[-1].image.ravel(), one.ravel())[0, 1] for one in moved) > 0.85


def test_the_last_step_has_mnists_form(tmp_path):
    found = prepared(seven(at=(150, 70)), tmp_path)
    image = found.steps[-1].image
    assert (image.shape, image.min(), image.max(), image.any(axis=1).sum(), found.remarks) == ((28, 28), 0, 1, 20, ())
    assert [np.average(range(28), weights=image.sum(axis)) for axis in (0, 1)] == pytest.approx([14, 14], abs=0.5)
    assert not is_the_seven(prepared(ImageOps.mirror(seven()), tmp_path), tmp_path)


KINDS = {
    "light on dark": lambda: ImageOps.invert(seven()),
    "small, in a corner": lambda: seven(Image.new("RGB", (1100, 500), "white"), at=(1000, 30), height=40, pen=3),
    "one pixel thin": lambda: seven(Image.new("RGB", (500, 500), "white"), height=400, pen=1),
    "one light pixel thin": lambda: seven(Image.new("RGB", (120, 120)), "white", (20, 10), pen=1),
    "thick": lambda: seven(pen=24),
    "28 by 28 already": lambda: seven(Image.new("RGB", (28, 28)), "white", (7, 4), 19, 2),
    "cropped to the ink": lambda: seven().crop(ImageOps.invert(seven()).getbbox()),
    "yellow on white": lambda: seven(ink="yellow"),
    "red on blue": lambda: seven(Image.new("RGB", (240, 180), "blue"), "red"),
    "faint pencil": lambda: seven(ink=(215, 215, 215), pen=2),
    "badly lit": lambda: badly_lit(seven(ink="grey", pen=3)),
    "faint, in a shadow": lambda: badly_lit(seven(ink=(205, 205, 205), pen=3), noise=2),
    "very noisy": lambda: badly_lit(seven(), noise=35),
    "ruled": lambda: badly_lit(seven(ruled(), "navy", pen=3), noise=2),
    "black on nothing": lambda: seven(clear()),
    "white on nothing": lambda: seven(clear(), "white"),
    "a sheet on nothing": lambda: ImageOps.expand(seven().convert("RGBA"), 40, (0, 0, 0, 0)),
    "16 bits": lambda: Image.fromarray(np.array(seven(ink="grey").convert("L"), np.uint16) * 257),
    "palette": lambda: seven(ink="red").quantize(4),
    "one bit": lambda: seven().convert("1"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_image_gives_the_same_digit(kind, tmp_path):
    assert is_the_seven(prepared(KINDS[kind](), tmp_path), tmp_path)


@pytest.mark.parametrize(
    ("mode", "suffix"), [("CMYK", "jpg"), ("RGB", "webp"), ("P", "gif"), ("F", "tif"), ("L", "bmp")]
)
def test_other_formats(mode, suffix, tmp_path):
    assert is_the_seven(prepared(seven().convert(mode), tmp_path, f"数字.{suffix}"), tmp_path)


@pytest.mark.parametrize(("tag", "turn"), [(3, "ROTATE_180"), (6, "ROTATE_90"), (8, "ROTATE_270")])
def test_a_rotation_tag_is_followed(tag, turn, tmp_path):
    tags = Image.Exif()
    tags[0x0112] = tag
    assert is_the_seven(prepared(seven().transpose(Image.Transpose[turn]), tmp_path, "a.jpg", exif=tags), tmp_path)


def test_two_digits_get_a_remark(tmp_path):
    (remark,) = prepared(seven(seven(at=(15, 40)), at=(150, 40)), tmp_path).remarks
    assert "single upright digit" in str(remark)


BLANKS = {
    "white": lambda: Image.new("RGB", (240, 180), "white"),
    "black": lambda: Image.new("RGB", (28, 28)),
    "transparent": clear,
    "ruled": lambda: badly_lit(ruled(), noise=2),
    "noisy": lambda: badly_lit(Image.new("RGB", (240, 180), "white")),
    "shaded": lambda: badly_lit(Image.new("RGB", (240, 180), "white"), noise=0),
    "a dot": lambda: seven(height=2, pen=2),
}


@pytest.mark.parametrize("kind", BLANKS)
def test_blank_paper_is_not_read(kind, tmp_path):
    with pytest.raises(FishbookError, match="looks blank"):
        prepared(BLANKS[kind](), tmp_path)


@pytest.mark.parametrize("gap", [19, 27, 34])
def test_a_shadow_is_no_digit_wherever_the_ruled_lines_fall(gap, tmp_path):
    for first in range(-gap, 0, 3):
        with pytest.raises(FishbookError, match="looks blank"):
            prepared(badly_lit(ruled(first, gap), noise=2), tmp_path)


def test_any_image_is_prepared_or_refused(tmp_path):
    rng, outcomes = np.random.default_rng(0), set()
    for _ in range(60):
        size = rng.choice([1, 6, 7, 30, 101, 330], 2)
        pixels = (rng.random((*rng.integers(1, 12, 2), 4)) < rng.random()) * np.uint8(255)
        image = (
            Image.fromarray(pixels).convert(rng.choice(["L", "RGBA"])).resize(size.tolist(), int(rng.choice([0, 2])))
        )
        try:
            last = prepared(image, tmp_path).steps[-1].image
        except FishbookError as error:
            outcomes.add(str(error))
        else:
            outcomes.add((last.shape, bool(0 <= last.min() < last.max() <= 1)))
    assert {outcome for outcome in outcomes if not isinstance(outcome, str)} == {((28, 28), True)}


def claiming(png, side):
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda png: png[: len(png) // 2], "damaged"),
        (lambda png: b"", "not an image"),
        (lambda png: b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not an image"),
        (lambda png: b"\0\0\0\x18ftypheic" + bytes(40), "HEIC"),
        (lambda png: claiming(png, 9_000), "too large, at 9,000 by 9,000"),
        (lambda png: claiming(png, 2_000_000), "too large"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(spoil, words, tmp_path):
    seven().save(path := tmp_path / "digit.png")
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(FishbookError, match=words):
        opened(path)


def test_wildcards_and_folders_are_expanded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.png", "a.png", "[a].png", "c.JPG", "._c.JPG", "notes.txt"):
        (tmp_path / name).touch()
    assert list(expanded(["?.png", "[a].png", "*.gif"])) == ["a.png", "b.png", "[a].png", "*.gif"]
    assert list(expanded(["."])) == ["[a].png", "a.png", "b.png", "c.JPG"]
