"""Check a reader's own file: whichever of its definitions have an exercise's name."""

from collections.abc import Collection

from fishbook.authoring import Exercise, Words, say
from fishbook.basics.paths import shown
from fishbook.engine.catalog import called
from fishbook.engine.checker import Checker
from fishbook.engine.load import finding
from fishbook.engine.load.source import Source
from fishbook.engine.results import Result


def check_own_file(checker: Checker, source: Source, wanted: Collection[Exercise]) -> tuple[list[Result], list[Words]]:
    """The results, and remarks on what was not checked."""
    catalog = checker.code_files.catalog
    definitions = finding.in_any_file(source, catalog)
    results = [
        checker.check_as_fits(candidates, definition)
        for definition, candidates in definitions
        if any(exercise in wanted for exercise in candidates)
    ]
    remarks: list[Words] = []
    defined = {exercise.name for _, candidates in definitions for exercise in candidates}
    undefined = [exercise for exercise in wanted if exercise.name not in defined]
    for exercise, definition in finding.near_misses(source, undefined, catalog):
        wording = "{file} defines {name}. Did you mean {exercise}?"
        remarks.append(say(wording, file=shown(source.path), name=definition.name, exercise=exercise.name))
    for definition in finding.overwritten(source, catalog):
        if called(definition.name, definition.is_class, wanted):
            wording = "A later {name} replaces this one, which is not checked: {place}"
            remarks.append(say(wording, name=definition.name, place=definition.place()))
    if not definitions:
        remarks += finding.stray_errors(source, [])[:1]
    return [result for result in results if result.item in wanted], remarks
