"""Every wording is in the catalogs, every translation is there and current, and each kind of fault is noticed."""

import ast
import re
import runpy

import pytest
from babel.messages import Catalog
from kit import ROOT

from fishbook.basics import language, paths, translations
from fishbook.translating import catalogs, proofs
from fishbook.translating.in_source import Wording, in_python, in_template

SENTENCE = re.compile(r"[A-Z`{][^|]*( [a-z]+){3}.*[.?]")
FOR_LEARNERS = ["book", "debug", "demos", "engine", "notebook", "pytest_plugin", "report", "site", "watch"]
FOR_AUTHORS = [paths.PACKAGE / "engine" / "proofs", paths.PACKAGE / "engine" / "export"]
GLOSSARY = {"gradient": {"ja": "勾配", "avoid": {"ja": ["グラディエント"]}, "is_required": True}}
ENGLISH = "The gradient of `f` is {value:g}."


@pytest.fixture(scope="module")
def templates():
    return runpy.run_path(str(ROOT / "scripts" / "translations.py"))["templates"]()


@pytest.mark.parametrize("code", language.CODE_PAGES)
def test_no_translation_is_missing_stale_or_faulty(templates, code):
    for owner, wanted in templates.items():
        path = translations.catalog_path(owner, code)
        faults = list(proofs.faults(catalogs.read(path), wanted, code, proofs.glossary_of(paths.BOOK)))
        assert faults == [], "Run `python scripts/translations.py`."
        assert len(translations.entries(path)) == len(wanted) > 800


def sentences_for_learners(scope):
    """Not docstrings, nor the text of Python's own kinds of error, nor anything beside a sentence for instructors."""
    if isinstance(scope, ast.FunctionDef) and re.search(r"\b(counted_in_)?english\(", ast.unparse(scope)):
        return
    for node in ast.iter_child_nodes(scope):
        match node:
            case ast.Expr(ast.Constant()) | ast.Raise(ast.Call(ast.Name("ValueError" | "TypeError"))):
                continue
            case ast.Call(ast.Name("english")):
                continue
            case ast.Constant(str(text)) if SENTENCE.fullmatch(text):
                yield text
            case _:
                yield from sentences_for_learners(node)


def test_no_sentence_for_learners_is_left_out_of_the_catalogs(templates):
    gathered = {form for wanted in templates.values() for entry in wanted for form in translations.forms_of(entry)}
    files = [file for package in FOR_LEARNERS for file in (paths.PACKAGE / package).rglob("*.py")]
    files = [file for file in files if file.parent not in FOR_AUTHORS]
    written = {text for file in files for text in sentences_for_learners(ast.parse(file.read_bytes()))}
    assert len(written) > 1000 and written - gathered == set()


def test_a_wording_is_found_however_it_reaches_its_call(tmp_path):
    (tmp_path / "a.py").write_text(
        'TOP = "top"\n'
        "def f(n):\n"
        '    one, many = "{count} file", "{count} files"\n'
        "    # Translators: a heading.\n"
        '    say("yes" if n else "no")\n'
        '    return counted(n, one, many), say(TOP), english("left out")\n'
    )
    (tmp_path / "a.html").write_text('<p>{{ say("{n} left", n=1) }} left out</p>')
    found = {w.english: w for w in [*in_python(tmp_path / "a.py"), *in_template(tmp_path / "a.html")]}
    assert set(found) == {("top",), ("yes",), ("no",), ("{count} file", "{count} files"), ("{n} left",)}
    assert found["yes",].remarks == ("a heading.",) and found["{n} left",].has_gaps


def translated(text, **options):
    catalog = Catalog("ja")
    catalog.add(ENGLISH, text, **options)
    return catalog


def wanting(english, folder=paths.PACKAGE):
    return catalogs.template([Wording((english,), folder / "a.py", has_gaps=True)], folder)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("`f` の勾配は {value:g} です。", None),
        ("", "no translation"),
        ("`f` の勾配は {値:g} です。", "gaps"),
        ("`f` の勾配は {value} です。", "gaps"),
        ("`f` の勾配は {value:g です。", "gaps"),
        ("`g` の勾配は {value:g} です。", "lost the code `f`"),
        ("`f` の勾配は\n{value:g} です。", "lines"),
        ("`f` の勾配は {value:g} 입です。", "cp932 console cannot show 입"),
        ("`f` の傾きは {value:g} です。", "glossary has 勾配"),
        ("`f` の勾配（グラディエント）は {value:g} です。", "and not グラディエント"),
    ],
)
def test_each_kind_of_fault_is_noticed(text, fault):
    found = [reason for _, reason in proofs.faults(translated(text), wanting(ENGLISH), "ja", GLOSSARY)]
    assert [fault in reason for reason in found] == ([True] if fault else [])


def test_a_changed_sentence_is_stale_and_is_shown_in_english_until_it_is_mended(tmp_path):
    path, changed = tmp_path / "ja.po", wanting(ENGLISH.replace(" is ", " is not "))
    catalogs.write(path, translated("`f` の勾配は {value:g} です。"))
    assert [reason[:11] for _, reason in proofs.faults(catalogs.read(path), changed, "ja", {})] == [
        "It is stale",
        "It has no t",
    ]
    catalogs.update(path, changed, "ja")
    assert "の勾配は" in path.read_text(encoding="utf-8") and translations.entries(path) == {}
    assert [reason[:11] for _, reason in proofs.faults(catalogs.read(path), changed, "ja", {})] == ["It is stale"]


def test_a_correction_takes_effect_at_once_and_a_broken_one_breaks_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "cache_folder", lambda: tmp_path / "cache")
    read, path = translations.entries.__wrapped__, tmp_path / "ja.po"
    for text, is_used in [("一 {value:g}", True), ("二 {value:g}", True), ("{value.real:g}", False), ("{", False)]:
        catalogs.write(path, translated(text, flags=[translations.HAS_GAPS]))
        assert read(path) == read(path) == ({ENGLISH: text} if is_used else {})
    catalogs.write(path, translated("三 {value:g}"))
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))  # as Notepad may save it
    assert read(path) == {ENGLISH: "三 {value:g}"}
    for kept in (tmp_path / "cache").rglob("*.json"):
        kept.write_text('{"cut')
    assert read(path) == {ENGLISH: "三 {value:g}"}
    path.write_text('msgid "a"\nnonsense')
    assert read(path) == {}
