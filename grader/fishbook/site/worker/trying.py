"""The place where a learner runs a few lines of their own."""

from typing import Any

from fishbook.authoring import say
from fishbook.basics.text import as_text
from fishbook.basics.words import Message, Place, quoted, render
from fishbook.engine import run_own_lines
from fishbook.site.worker import page, verdicts
from fishbook.site.worker.files import SiteFiles


def try_lines(files: SiteFiles, chapter: str, code: str) -> dict[str, Any]:
    """`error` is plain text, and `blocks` say the same as a verdict would."""
    its_chapter = next(one for one in files.chapters if one.id == chapter)
    ended = run_own_lines(files.work(), its_chapter, code, lambda text: page.tell({"printed": text}))
    if not ended:
        return {"error": None, "line": None, "blocks": []}

    def quote(place: Place) -> Message:
        if place.cell is not None:
            # Translators: a line of those that the learner runs to try something out.
            return say("Line {line}:  {code}", line=place.line, code=place.code)
        found = files.part_with(place)  # the editor numbers its lines as the file does
        return quoted(place._replace(file=found.part) if found else place)

    error = as_text("\n".join(render(words, quote) for words in ended.cause.lines))
    return {"error": error, "line": ended.line, "blocks": list(verdicts.cause_of(ended.cause, files))}
