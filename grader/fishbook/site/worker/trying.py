"""The place where a learner runs a few lines of their own."""

from typing import Any

from fishbook.engine import run_own_lines
from fishbook.site.worker import page, verdicts
from fishbook.site.worker.files import SiteFiles


def try_lines(files: SiteFiles, chapter: str, code: str) -> dict[str, Any]:
    """`line` is where in these lines it went wrong."""
    its_chapter = next(one for one in files.chapters if one.id == chapter)
    ended = run_own_lines(files.work(), its_chapter, code, lambda text: page.tell({"printed": text}))
    if not ended:
        return {"line": None, "blocks": []}
    return {"line": ended.line, "blocks": list(verdicts.cause_of(ended.cause, files))}
