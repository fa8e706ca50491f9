"""A chapter's stub file comes apart into the parts that the site shows, and goes together again."""

import ast
from pathlib import Path

import pytest
from kit import CATALOG

from fishbook.authoring.pack import Pack
from fishbook.basics import language
from fishbook.site.parts import ENDING, joined, stub_parts
from fishbook.workspace import cutting, stubs
from fishbook.workspace.packs import take_on

WEATHER = Pack.at(Path(__file__).parents[1] / "packs" / "weather")


def assert_comes_apart(chapter, text):
    parts = stub_parts(chapter, text)
    assert list(parts) == [chapter.id, *(exercise.id for exercise in chapter.exercises), ENDING]
    assert joined(parts.values()) == text
    assert all(part and part == part.strip("\n") for part in parts.values())
    for exercise in chapter.exercises:
        assert exercise.name in [getattr(node, "name", None) for node in ast.parse(parts[exercise.id]).body]
    assert parts[ENDING].startswith('if __name__ == "__main__":')


@pytest.mark.parametrize("code", ["en", "zh", "ja", "ko"])
def test_each_chapter_comes_apart_and_goes_together_again(code):
    with language.speaking(code):
        for chapter in [*CATALOG.chapters, *WEATHER.chapters]:
            assert_comes_apart(chapter, stubs.stub_text(chapter, CATALOG.chapters))


def test_so_does_a_file_that_an_assignment_has_cut():
    try:
        for items in (CATALOG.items[::2], CATALOG.items[1::3], [CATALOG.item("ch03.mnist")]):
            for chapter in take_on({item.id: 1 for item in items}, CATALOG):
                assert_comes_apart(chapter, cutting.assigned_stubs(chapter, []))
    finally:
        take_on({}, CATALOG)


def test_a_given_helper_goes_with_the_exercise_that_follows_it():
    chapter = CATALOG.item("ch03.forward").chapter
    parts = stub_parts(chapter, stubs.stub_text(chapter, []))
    assert parts["ch03"].endswith("Network = dict[str, Array]")
    assert parts["ch03.forward"].startswith("def init_network")
