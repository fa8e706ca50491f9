"""A check in a live kernel leaves the student's files, figures, settings and threads as they were."""

from test_course_live_check import cell  # noqa: F401 (a fixture)

SETUP = """\
import logging, os, sys, threading
import matplotlib.pyplot as plt
import numpy as np
import fishbook.notebook
"""
OWN_THREAD = """\
def own_work():
    sys.asked.wait()
    with open("own.txt", "w") as file:
        file.write("real")
    sys.done.set()
if not hasattr(sys, "asked"):  # a check may run this cell again
    sys.asked, sys.done = threading.Event(), threading.Event()
    threading.Thread(target=own_work).start()
"""
ANSWER = """\
def relu(x):
    sys.asked.set()
    assert sys.done.wait(60)
    with open("keep.txt", "w") as file:
        file.write("new")
    assert open("keep.txt").read() == "new"
    logging.basicConfig(filename="log.txt")
    os.environ["LEFT_BEHIND"] = "yes"
    sys.path.append("left behind")
    plt.rcParams["lines.linewidth"] = 9
    plt.figure()
    os.system("echo new > keep.txt")
    os.chdir("..")
    return np.maximum(x, 0)
"""
AFTERWARDS = """\
open("later.txt", "w").close()
print(plt.get_fignums(), plt.rcParams["lines.linewidth"], logging.root.handlers)
print("LEFT_BEHIND" in os.environ, "left behind" in sys.path)
"""


def test_only_the_students_own_cells_and_threads_have_an_effect(cell, tmp_path):  # noqa: F811
    (tmp_path / "keep.txt").write_text("precious")
    cell(SETUP)
    cell(OWN_THREAD)
    cell(ANSWER)
    _, said, _ = cell('fishbook.notebook.check("ch03.relu")')
    assert said.startswith("PASSED"), said
    assert cell(AFTERWARDS)[1] == "[] 1.5 []\nFalse False\n"
    files = {path.name: path.read_text() for path in tmp_path.glob("*.txt")}
    assert files == {"keep.txt": "precious", "own.txt": "real", "later.txt": ""}
