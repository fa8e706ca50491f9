"""Each student's page is in their language. All that the instructor reads or keeps is the same in every language."""

import html
import json
import re

import pytest
from grade_runs import RIGHT, contents, grade, notebook, result, with_xor, write
from kit import in_language

from fishbook.basics import language, translations
from fishbook.basics.words import say
from fishbook.grade import pages
from fishbook.submissions import read_folder

WRONG = with_xor("return 0")
IN_CHINESE = {"FISHBOOK_LANG": "zh"}


def handout(spoken, *cells):
    return json.dumps(json.loads(notebook(*cells)) | {"metadata": {"fishbook": {"format": 1, "language": spoken}}})


def page(out, student):
    return html.unescape((out / "feedback" / f"{student}.html").read_text(encoding="utf-8"))


def tags(out):
    return [re.search('<html lang="(.*)">', page(out, student))[1] for student in ("a", "b", "c")]


def for_the_instructor(out):
    files = {name: data for name, data in contents(out).items() if not name.startswith("feedback/")}
    return {name: re.sub(rb', "language": "\w+"', b"", data) for name, data in files.items()}


def test_feedback_follows_the_student_until_the_instructor_chooses(tmp_path):
    work = {
        "a/exercises/ch02_perceptron.py": WRONG,
        "a/exercises/fishbook.toml": 'format = 1\nlanguage = "ja"\n',
        "a/more.rar": "",
        "b/ch02.ipynb": handout("ko", WRONG),
        "c/gates.py": WRONG,
    }
    source, out = write(tmp_path / "class", work), tmp_path / "out"
    printed = grade(source, out, env=IN_CHINESE)
    assert tags(out) == ["ja", "ko", "zh-Hans"]
    assert [result(out, student)["language"] for student in "abc"] == ["ja", "ko", "zh"]
    for student, spoken in zip("abc", ("ja", "ko", "zh"), strict=True):
        assert f"<h2>{in_language(spoken, say('What to fix'))}</h2>" in page(out, student)
    unread = say("Not graded (only .py, .ipynb and .zip files are read): {paths}.", paths="more.rar")
    assert in_language("ja", unread) in page(out, "a") and str(unread) in result(out, "a")["flags"][0]
    before = for_the_instructor(out)

    assert grade(source, out, "--lang", "en") == printed
    assert tags(out) == ["en"] * 3 and for_the_instructor(out) == before
    assert "0 graded, 3 unchanged" in grade(source, out, env=IN_CHINESE)

    late = write(tmp_path / "late", {"c/gates.py": WRONG})
    assert "until you grade their work again: a, b." in grade(late, out, "--lang", "ko-KR")
    assert tags(out) == ["en", "en", "ko"]
    grade(source, out, "--lang", "auto")
    assert tags(out) == ["ja", "ko", "en"]


@pytest.mark.parametrize(
    ("files", "spoken"),
    [
        ({"exercises/fishbook.toml": '\ufefflanguage = "zh_CN"', "ch02.ipynb": handout("ja")}, "zh"),
        ({"fishbook.toml": "format = 1", "ch02.ipynb": handout("ja")}, "ja"),
        ({"a.ipynb": handout("en"), "b.ipynb": handout("ko"), "c.ipynb": handout("ko")}, "ko"),
        ({"ch02.ipynb": notebook('fishbook.notebook.check("ch02.OR", points=1, language="ja")')}, "ja"),
        ({"ch02.ipynb": notebook('about = {"fishbook": {"language": "ja"}}')}, None),
        ({"fishbook.toml": 'language = "../../ja"', "ch02.ipynb": handout("fr")}, None),
        ({"fishbook.toml": "language = [1]", "ch02.ipynb": handout(7)}, None),
        ({"fishbook.toml": b"\xff language =", "gates.py": RIGHT}, None),
    ],
)
def test_the_language_that_files_say(tmp_path, files, spoken):
    assert read_folder(write(tmp_path, files)).language == spoken


def test_a_translation_around_a_link_stays_text(tmp_path, monkeypatch):
    from markupsafe import Markup

    write(tmp_path, {"ja.po": 'msgid "See {link}."\nmsgstr "{link}<i>を見て"\n'})
    monkeypatch.setattr(translations, "everything_in", lambda code: translations.entries(tmp_path / f"{code}.po"))
    with language.speaking("ja"):
        shown = pages._around(say("See {link}.", link=pages.HTML), Markup("<a>x</a>"))
    assert shown == "<a>x</a>&lt;i&gt;を見て"
