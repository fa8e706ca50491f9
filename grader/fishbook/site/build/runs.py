"""What the page shows of a chapter's training run before Python has loaded."""

from fishbook.authoring import Chapter, Run, Setting, say
from fishbook.basics.words import sentence
from fishbook.demos.runs import require_settings, run_in
from fishbook.site import blocks
from fishbook.site.blocks import Json
from fishbook.site.worker.training import SEED


def offered(chapter: Chapter) -> Run | None:
    """An assignment may leave out all that the run calls, and then nothing in it would be the learner's."""
    run = run_in(chapter)
    if not run or not any(item.id in run.parts for item in chapter.items):
        return None
    require_settings(chapter, run)
    return run.for_browser()


def content_of(chapter: Chapter) -> Json | None:
    if not (run := offered(chapter)):
        return None
    wording = "Your own code learns from {dataset}, here in your browser. Leaving this page stops a run."
    pad = run.reader and run.reader.pad
    return {
        "about": [blocks.paragraph(say(wording, dataset=run.dataset.name))],
        "settings": [_setting(setting) for setting in [*run.settings, SEED]],
        "accuracyTitle": str(run.dataset.accuracy_title),
        "curveNames": [str(name) for name in run.dataset.curve_names],
        "answers": list(pad.answers) if pad else None,
    }


def load_data(chapter: Chapter) -> None:
    if run := offered(chapter):
        run.dataset.load()
        if run.reader and run.reader.pad:
            run.reader.pad.example(0)


def _setting(setting: Setting) -> Json:
    words = str(sentence(setting.help))
    return {"name": setting.name, "usual": str(setting.default), "help": words, "choices": list(setting.choices)}
