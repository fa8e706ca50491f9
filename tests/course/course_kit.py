"""What the course's tests share: real nbgrader commands, and notebooks edited as a student would."""

import json
import os
import re
import textwrap
import uuid
from unittest import mock

import pytest
from kit import CATALOG, run

from fishbook.course.cells import new_cell
from fishbook.course.folder import CONFIG, write_course

api = pytest.importorskip("nbgrader.api", reason="the nbgrader extra is not installed")

STOCK = 'del c["Autograde"]'


def own_jupyter(folder):
    """Keeps Jupyter and IPython away from the settings of whoever runs the tests."""
    return {name: str(folder / ".jupyter") for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")}


class Notebook:
    def __init__(self, path):
        self.json = json.loads(path.read_bytes())
        self.cells = self.json["cells"]

    def cell(self, name):
        [cell] = [cell for cell in self.cells if cell["metadata"].get("nbgrader", {}).get("grade_id") == name]
        return cell

    def text(self, name):
        return "".join(self.cell(name)["source"])

    def output(self, name):
        return "".join("".join(output.get("text", "")) for output in self.cell(name)["outputs"])

    def write(self, name, code):
        self.cell(name)["source"] = textwrap.dedent(code).strip()
        return self

    def add(self, text, after=None, kind="code", role=None):
        cell = new_cell(kind, text, role) | {"id": uuid.uuid4().hex}
        self.cells.insert(self.cells.index(self.cell(after)) + 1 if after else len(self.cells), cell)
        return self

    def delete(self, name):
        self.cells.remove(self.cell(name))
        return self

    def solve(self, source):
        for cell in self.cells:
            if (role := cell["metadata"].get("nbgrader", {})).get("solution"):
                cell["source"] = re.sub(r" *### \w+ SOLUTION\n?", "", source.text(role["grade_id"]))
        return self

    def __bytes__(self):
        return json.dumps(self.json).encode()


class Course:
    def __init__(self, folder, chapters=None):
        self.folder = folder
        write_course(folder, CATALOG.select(chapters))

    def configure(self, *lines):
        with (self.folder / CONFIG).open("a", encoding="utf-8") as config:
            config.writelines(f"{line}\n" for line in lines)

    def nbgrader(self, *arguments):
        done = run("-m", "nbgrader", *arguments, cwd=self.folder, env=own_jupyter(self.folder))
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    def press(self, button, *arguments):
        """Call what a button of the formgrader calls, which spares the two seconds that nbgrader takes to start."""
        from nbgrader.apps import NbGraderAPI
        from traitlets.config.loader import PyFileConfigLoader

        from fishbook.course import sandboxes

        config = PyFileConfigLoader(CONFIG, str(self.folder)).load_config()
        config.CourseDirectory.root = config.Exchange.root = str(self.folder)
        try:
            with mock.patch.dict(os.environ, own_jupyter(self.folder)):
                return getattr(NbGraderAPI(config=config), button)(*arguments)
        finally:
            sandboxes.close()

    def generate(self, chapter):
        outcome = self.press("generate_assignment", chapter)
        assert outcome["success"], outcome

    def autograde(self):
        outcome = self.press("autograde", "*", "*")
        assert outcome["success"], outcome
        return outcome["log"]

    def path(self, step, chapter, student=""):
        return self.folder / step / student / chapter / f"{chapter}.ipynb"

    def notebook(self, step, chapter, student=""):
        return Notebook(self.path(step, chapter, student))

    def solved(self, chapter):
        return self.notebook("release", chapter).solve(self.notebook("source", chapter))

    def submit(self, student, chapter, contents, name=None):
        path = self.path("submitted", chapter, student).parent / (name or f"{chapter}.ipynb")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(contents))

    def gradebook(self):
        return api.Gradebook(f"sqlite:///{self.folder / 'gradebook.db'}")

    def scores(self, student, chapter):
        with self.gradebook() as gradebook:
            return {g.name: g.score for g in gradebook.find_submission_notebook(chapter, chapter, student).grades}

    def flagged(self):
        with self.gradebook() as gradebook:
            return {notebook.student.id for notebook in gradebook.db.query(api.SubmittedNotebook) if notebook.flagged}


def full_marks(chapter):
    return {f"{chapter}_{exercise.name}_check": exercise.points for exercise in CATALOG.chapter(chapter).items}
