"""Run the real `fishbook grade`, and read what it wrote."""

import csv
import json
import re
import time

import pytest
from kit import CATALOG, fishbook, solution
from sent_in import entries

from fishbook.sandbox import ConfinementUnavailable, require_confinement
from fishbook.workspace import stubs

try:
    require_confinement("")
    HERE = []
except ConfinementUnavailable:
    HERE = ["--unconfined"]
confined_only = pytest.mark.skipif(bool(HERE), reason="needs confinement")


def unmarked(text):
    """Solutions as a student might have written them: without the kit's markers."""
    return re.sub(r"(?m)^ *### .*\n?", "", text).rstrip()


GATES = CATALOG.chapter("ch02")
RIGHT = unmarked(GATES.solution_text) + "\n"
UNTOUCHED = stubs.stub_text(GATES, [GATES])
FULL = sum(exercise.points for exercise in GATES.exercises)
ONE_GATE = CATALOG.item("ch02.XOR").points


def with_xor(body):
    """Chapter 2, right but for the body of XOR."""
    return RIGHT.replace(unmarked(solution("ch02.XOR")), f"def XOR(x1, x2):\n    {body}")


def notebook(*cells):
    cells = [{"cell_type": "code", "source": cell, "metadata": {}, "outputs": []} for cell in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})


def write(folder, files):
    for name, data in entries(files):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


def arguments(source, out, *options, chapters="2"):
    chosen = ["--chapters", chapters] if chapters else []
    return ["grade", source, "--out", out, *chosen, *HERE, *options]


def grade(source, out, *options, chapters="2", status=0, env=()):
    """What the command printed."""
    done = fishbook(*arguments(source, out, *options, chapters=chapters), cwd=source.parent, env=env)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def rows(out):
    header, *lines = table(out / "grades.csv")
    return {line[0]: dict(zip(header, line, strict=True)) for line in lines}


def points(out):
    return {name: float(row["points"]) if row["points"] else None for name, row in rows(out).items()}


def result(out, student):
    return json.loads((out / "results" / f"{student}.json").read_bytes())


def contents(out):
    """Every file but the grader's private ones."""
    files = (path for path in out.rglob("*") if path.is_file() and ".fishbook" not in path.parts)
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in files}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
