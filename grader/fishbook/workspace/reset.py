"""Put one stub back. The file is cut and joined as bytes, so that the rest of it cannot change."""

import codecs
import itertools
import os
import re
import statistics
from pathlib import Path

from fishbook.authoring import Exercise
from fishbook.basics.errors import FishbookError
from fishbook.basics.files import write_whole
from fishbook.engine import finding
from fishbook.engine.load import reading
from fishbook.engine.load.files import CodeFiles
from fishbook.engine.load.source import Source
from fishbook.workspace import stubs
from fishbook.workspace.folder import Workspace
from fishbook.workspace.outline import Block, outline

COPIES = "before_reset"


def reset(workspace: Workspace, exercise: Exercise) -> Path | None:
    """Return where the old file is kept, or None if there was nothing to change."""
    if exercise.parts:
        raise FishbookError(f"{exercise.id} has no code of its own to reset. It runs {', '.join(exercise.parts)}.")
    path = workspace.path(exercise.chapter)
    old = path.read_bytes()
    new = with_stub(old, exercise, stubs.stub_text(exercise.chapter, workspace.chapters))
    if new == old:
        return None
    if not os.access(path, os.W_OK):
        raise FishbookError(f"{path.name} is read-only. Nothing was changed.")
    copy = _new_name(workspace.folder / COPIES, exercise.id)
    write_whole(copy, old)
    if path.read_bytes() != old:
        raise FishbookError(f"{path.name} was saved just now. Nothing was changed; try again.")
    write_whole(path.resolve(), new)
    return copy


def with_stub(data: bytes, exercise: Exercise, fresh: str) -> bytes:
    """A chapter's file with one stub from `fresh` in place of every answer to that exercise."""
    source = _source(data, exercise)
    if source.problem:
        raise FishbookError(f"{source.problem} Nothing was changed.")
    bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    lines = data.removeprefix(bom).splitlines(keepends=True)
    if not b"".join(lines).strip():  # a stub alone would lack the chapter's imports
        return bom + _in_style_of(lines, fresh)

    stub_blocks = outline(fresh)
    stub = next(block for block in stub_blocks if exercise.name in block.defines)
    text = "".join(f"{line}\n" for line in fresh.split("\n")[stub.start : stub.stop])
    methods = re.findall(r"def (\w+)", text)  # a method may have the name of another exercise
    blocks = outline(reading.text_of(data), {name for block in stub_blocks for name in block.defines} - {*methods})
    assigned = [found.statement.node.lineno - 1 for found in finding.in_chapter_file(source, exercise)]
    if answers := [b for b in blocks if b.answers(exercise) or (b.is_assignment and b.start in assigned)]:
        start = answers[0].start
    else:
        start = _place_for(stub, stub_blocks, blocks, len(lines))
        text = f"\n\n{text}" if start == len(lines) or not lines[start].strip() else f"\n\n{text}\n\n"
    removed = {number for block in answers for number in range(block.start, block.stop)}
    before, after = b"".join(lines[:start]), b"".join(s for n, s in enumerate(lines) if n >= start and n not in removed)
    new = bom + before + _in_style_of(lines, text) + after

    result = _source(new, exercise)
    for definition in finding.in_chapter_file(result, exercise):
        if not start < (line := definition.statement.node.lineno) <= start + text.count("\n"):
            code = result.quote(definition.statement.filename, line).partition(":  ")[2]
            raise FishbookError(f"`{code}` sets {definition.name} among other code. Take that out, then reset again.")
    return new


def _source(data: bytes, exercise: Exercise) -> Source:
    name = exercise.chapter.file_name
    return CodeFiles({name: data}).source(Path(name))


def _place_for(stub: Block, stub_blocks: list[Block], blocks: list[Block], end: int) -> int:
    """Where a missing definition belongs: after the nearest thing that came before it in the stubs."""
    for earlier in reversed(stub_blocks[: stub_blocks.index(stub)]):
        for block in blocks:
            if block.sets & earlier.sets:
                return block.stop
    return end


def _in_style_of(lines: list[bytes], text: str) -> bytes:
    """Text with the file's own encoding, line ends and kind of indent."""
    encoding = reading.encoding_of(b"".join(lines[:2]))
    newline = statistics.mode(re.findall(rb"\r\n?|\n", b"".join(lines)) or [b"\n"])
    if sum(line.startswith(b"\t") for line in lines) > sum(line.startswith(b" ") for line in lines):
        text = re.sub(r"(?m)^(?:    )+", lambda indent: "\t" * (len(indent[0]) // 4), text)
    return text.encode(encoding, "backslashreplace").replace(b"\n", newline)


def _new_name(folder: Path, name: str) -> Path:
    """Never that of an earlier copy. It ends in .txt, so that nothing checks or grades it."""
    copies = (folder / f"{name}-{number}.txt" for number in itertools.count(1))
    return next(copy for copy in copies if not copy.exists())
