"""Which chapters have a training run, and which one a learner means."""

from fishbook.authoring import Chapter, FishbookError, Run, listed, say
from fishbook.demos.own_code import Parts, check_command, require
from fishbook.engine import Catalog, Work


def run_in(chapter: Chapter) -> Run | None:
    return chapter.content("training").get("run")


def runs(catalog: Catalog) -> dict[Chapter, Run]:
    return {chapter: run for chapter in catalog.chapters if (run := run_in(chapter))}


def choose(typed: str | None, work: Work) -> tuple[Chapter, Run]:
    """The run of the chapter that was typed, or else the latest one that is ready, or else the first."""
    every = runs(work.catalog)
    chapter = _latest_ready(every, work) if typed is None else named(typed, work.catalog)
    require(chapter, work)
    run = every[chapter]
    require_settings(chapter, run)
    if waiting := Parts(work, chapter, run.parts).waiting():
        wording = "Training {chapter} runs your own code, so this must pass first: {ids}.\nStart with: {command}"
        ids = listed(exercise.id for exercise in waiting)
        raise FishbookError(say(wording, chapter=chapter.id, ids=ids, command=check_command(waiting[0], work)))
    return chapter, run


def require_settings(chapter: Chapter, run: Run) -> None:
    if not {"steps", "batch_size"} <= {setting.name for setting in run.settings}:
        raise FishbookError(
            say("The run of {chapter} needs the settings `steps` and `batch_size`.", chapter=chapter.id)
        )


def _latest_ready(every: dict[Chapter, Run], work: Work) -> Chapter:
    here = [chapter for chapter in every if chapter in work.chapters]
    for chapter in reversed(here):
        if not Parts(work, chapter, every[chapter].parts).waiting():
            return chapter
    return here[0] if here else next(iter(every))


def named(typed: str, catalog: Catalog) -> Chapter:
    every = runs(catalog)
    try:
        chapters = catalog.select(typed if catalog.chapter(typed) else typed.lower())
    except FishbookError:
        chapters = []
    if len(chapters) == 1 and chapters[0] in every:
        return chapters[0]
    ids = listed(chapter.id for chapter in every)
    raise FishbookError(say("There is nothing to train in {typed}. Choose from {ids}.", typed=typed, ids=ids))
