"""The worker's jobs in this process, with what a page would keep for them."""

import base64
import io
import json
import re
import zipfile

import pytest
from kit import CATALOG, definition_in, solution

from fishbook.basics import language, translations
from fishbook.site import layout, parts
from fishbook.site.worker import transfer
from fishbook.site.worker.files import SiteFiles
from fishbook.workspace.folder import Workspace
from fishbook.workspace.packs import take_on


class Tab:
    def __init__(self, workspace, code="en"):
        self.files, self.texts = SiteFiles(workspace), {}
        self.files.speak(code)

    def run(self, job, **arguments):
        self.files.write(json.loads(json.dumps(self.texts)))
        return json.loads(json.dumps(job(self.files, **arguments)))

    def write(self, id, body=None):
        """Put `body`, or the solution's, in place of the stub's `raise` line. Return the part."""
        stub = self.files.stubs[id]
        if body is None:
            self.texts[id] = stub.replace(definition_in(f"{stub}\n", id.partition(".")[2]), unmarked(solution(id)))
        else:
            self.texts[id] = re.sub("raise NotImplementedError.*", lambda _: body, stub)
        return self.texts[id]

    def download(self, runs=()):
        return base64.b64decode(self.run(transfer.download, runs=dict(runs))["zip"])

    def open(self, uploads, trained=()):
        """Return the texts that changed. `said` has the sentences."""
        encoded = {name: base64.b64encode(as_bytes(data)).decode() for name, data in uploads.items()}
        result = self.run(transfer.open_workspace, uploads=encoded, trained=list(trained))
        self.earlier, self.networks = result["earlier"], result["networks"]
        self.texts |= result["texts"]
        self.said = " ".join(result["lines"])
        return result["texts"]

    def verdicts(self):
        return self.run(lambda files: verdicts_of(files.work()))


@pytest.fixture(name="site")
def site_fixture(tmp_path, monkeypatch):
    """Gives a function that makes a site of some chapters or of a workspace, and returns a new tab of it."""
    monkeypatch.setattr(layout, "language_file", lambda code: tmp_path / f"{code}.json")
    monkeypatch.setattr(translations, "_given", {})

    def make(chapters="2-3", code="en", workspace=None):
        if workspace is None:
            workspace = Workspace(tmp_path / f"site {len(list(tmp_path.iterdir()))}" / "exercises")
            workspace.add(CATALOG.select(chapters))
        for other in language.NAMES:
            with language.speaking(other if other == code else language.ENGLISH):
                stubs = {c.file_name: parts.stub_parts(c, workspace.stub_text(c)) for c in workspace.chapters}
            words = translations.everything_in(other)
            layout.language_file(other).write_text(json.dumps({"translations": words, "stubs": stubs}))
        return Tab(workspace, code)

    with language.speaking(language.ENGLISH):
        yield make
    take_on({}, CATALOG)
    translations.everything_in.cache_clear()


def verdicts_of(work):
    results = map(work.result, work.exercises)
    return {result.item.id: [result.status, result.points, [c.mistake for c in result.checks]] for result in results}


def unmarked(text):
    return re.sub(r"(?m)^ *### .*\n?", "", text).rstrip()


def as_bytes(data):
    return data if isinstance(data, bytes) else data.encode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
