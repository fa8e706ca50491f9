"""The runs' settings as options of `fishbook train`."""

from collections import defaultdict
from collections.abc import Mapping

import click

from fishbook.authoring import Chapter, Run, Setting, listed, say
from fishbook.basics.words import sentence
from fishbook.demos.settings import flag


def options(runs: Mapping[Chapter, Run]) -> list[click.Option]:
    """One option for each setting that any chapter has. It takes text, since its limits depend on the chapter."""
    by_name: dict[str, dict[str, Setting]] = defaultdict(dict)
    for chapter, run in runs.items():
        for setting in run.settings:
            by_name[setting.name][chapter.id] = setting
    return [_option(by_chapter, is_everywhere=len(by_chapter) == len(runs)) for by_chapter in by_name.values()]


def _option(by_chapter: dict[str, Setting], is_everywhere: bool) -> click.Option:
    first = next(iter(by_chapter.values()))
    ids_by_default = defaultdict(list)
    for chapter_id, setting in by_chapter.items():
        ids_by_default[setting.default].append(chapter_id)
    if is_everywhere and len(ids_by_default) == 1:
        defaults = str(first.default)
    else:
        defaults = "; ".join(
            # Translators: an option's default in some chapters, as in "0.1 in ch04, ch05".
            str(say("{default} in {chapters}", default=str(default), chapters=listed(ids)))
            for default, ids in ids_by_default.items()
        )
    metavar = "|".join(first.choices) if first.choices else "INTEGER" if isinstance(first.default, int) else "FLOAT"
    words = say("{help} [default: {default}]", help=sentence(first.help), default=defaults)
    return click.Option([flag(first.name)], metavar=metavar, help=str(words))
