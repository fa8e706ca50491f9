"""Set up a private Python environment in .venv, then run the exercises. It needs nothing but Python.

python start.py             check all the exercises (on Windows: py start.py)
python start.py watch       any fishbook command, such as watch, hint or plot
python start.py FILE.py     run a file of your own, with NumPy and fishbook at hand
python start.py tests       run the kit's own tests
python start.py -k softmax  options go to pytest
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def step(*command: str) -> None:
    if subprocess.call(command, cwd=ROOT):
        sys.exit("Setting up failed; the lines above say why. Put that right and run this again.")


def set_up(extras: str) -> None:
    # The stamp changes with the dependencies and with the folder, since an environment cannot be moved.
    stamp = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    done = ENVIRONMENT / f"installed{extras}.txt"
    if PYTHON.exists() and done.exists() and done.read_text() == stamp:
        return
    print("Setting up .venv. This needs the internet, once, and takes a minute or so.", flush=True)
    step(sys.executable, "-m", "venv", str(ENVIRONMENT))
    step(str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}")
    # pip stores the kit's folder as UTF-8, which Python 3.11 on Windows misreads if the name is Chinese or Japanese.
    for pointer in ENVIRONMENT.glob("**/site-packages/*fishbook*.pth"):
        pointer.write_text(os.path.relpath(ROOT / "grader", pointer.parent) + "\n")
    step(str(PYTHON), "-m", "compileall", "-q", "grader", "solutions")  # as pip does for a wheel
    done.write_text(stamp)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is the one that older Pythons get to see)
        sys.exit(f"fishbook needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["tests"]:
        set_up("[dev]")
        return subprocess.call([str(PYTHON), "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
    set_up("")
    # So that the kit's messages name a command that works without activating the environment.
    os.environ["FISHBOOK_COMMAND"] = f"{'py' if os.name == 'nt' else Path(sys.orig_argv[0]).name} {sys.argv[0]}"
    if arguments and arguments[0].endswith(".py"):
        command = subprocess.Popen([str(PYTHON), *arguments])
    elif arguments and (not arguments[0].startswith("-") or arguments[0] in ("-h", "--help")):
        command = subprocess.Popen([str(PYTHON), "-P", "-m", "fishbook", *arguments])
    else:
        command = subprocess.Popen([str(PYTHON), "-m", "pytest", "exercises", *arguments], cwd=ROOT)
    while True:
        try:
            return command.wait()
        except KeyboardInterrupt:  # the command got it too, and may still have curves to save
            continue


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
