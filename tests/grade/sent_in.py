"""Folders and zips as they really arrive, and what the intake makes of them."""

import io
import os
import struct
import zipfile
from dataclasses import replace

import pytest

from fishbook.submissions import read_roster, read_submission

CODE = b"def relu(x): ...\n"
TIME, LATER = "2027-01-05-09-30-00", "2027-01-06-10-00-00"
KIT = [
    *["exercises/fishbook.toml", "exercises/ch03_network.py", "solutions/fishbook.toml", "solutions/ch03_network.py"],
    *["grader/fishbook/cli.py", "datasets/load.py", "tests/test_a.py", "benchmarks/b.py", "docs/a.md", "start.py"],
    *["pyproject.toml", "README.md", "LICENSE", "mine.py"],
]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes or fork")


def entries(files):
    return files.items() if isinstance(files, dict) else [f if isinstance(f, tuple) else (f, CODE) for f in files]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in entries(files):
            info = name
            if isinstance(name, str):
                info = zipfile.ZipInfo()
                info.filename, info.compress_type = name, zipfile.ZIP_DEFLATED
            archive.writestr(info, data)
    return buffer.getvalue()


def legacy_zip(names, encoding):
    """A zip without the UTF-8 flag, which zipfile will not write: ASCII names of the same length, replaced."""
    raw = {str(n).ljust(len(name.encode(encoding)), "~"): name.encode(encoding) for n, name in enumerate(names)}
    data = zipped(list(raw))
    for placeholder, name in raw.items():
        data = data.replace(placeholder.encode(), name)
    return data


def patched(data, offset, layout, value):
    """Change a field of the last entry in a zip's list of contents."""
    data = bytearray(data)
    struct.pack_into(layout, data, data.rindex(b"PK\x01\x02") + offset, value)
    return bytes(data)


def read(student):
    """A submission, with its words as text."""
    sent = read_submission(student)
    return replace(sent, **{key: list(map(str, getattr(sent, key))) for key in ("flags", "remarks", "classes")})


def class_flags(path):
    return list(map(str, read_roster(path).flags))


def work(path, **options):
    return {student.name: read(student) for student in read_roster(path, **options).students}


def paths(path, **options):
    return {name: list(sent.files) for name, sent in work(path, **options).items()}
