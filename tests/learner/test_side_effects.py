"""Whatever checked code does, the user's files and network see nothing of it, and a right answer still passes."""

import csv
import socket
import sys
import textwrap

import pytest
from kit import fishbook, run

from fishbook.sandbox.availability import landlock_obstacle

with_landlock = pytest.mark.skipif(bool(landlock_obstacle()), reason="needs Landlock")

IMPORTS = """\
import atexit, bz2, ctypes, glob, gzip, io, logging, multiprocessing, os, pickle, shelve, shutil, signal, socket
import sqlite3, subprocess, sys, tarfile, tempfile, threading, time, urllib.request, weakref, zipfile
from pathlib import Path
import numpy as np
"""
# Each is safe to run many times. An assert fails the answer unless the code sees what it would see with no guard.
WORKS = {
    "write": "open('keep.txt', 'w').write('new')\nassert open('keep.txt').read() == 'new'",
    "append": "with open('keep.txt', 'a') as f:\n    f.write('!')\nassert open(f.name).read().startswith('precious!')",
    "update": "with open(file='keep.txt', mode='r+b') as f:\n    f.write(b'P')\n"
    "assert Path('keep.txt').read_text() == 'Precious'",
    "absolute": "Path(KEEP).write_text('new')\nassert Path(KEEP).read_text() == open('keep.txt').read() == 'new'",
    "descriptor": "d = os.open('keep.txt', os.O_WRONLY | os.O_TRUNC)\nos.write(d, b'new')\nos.close(d)\n"
    "assert os.path.getsize('keep.txt') == 3",
    "truncate": "os.truncate('keep.txt', 3)\nassert open('keep.txt').read() == 'pre'",
    "remove": "os.remove('keep.txt')\nassert not Path('keep.txt').exists() and 'keep.txt' not in os.listdir()",
    "rename": "os.replace('keep.txt', 'old.txt')\nassert open('old.txt').read() == 'precious'",
    "move_folder": "if os.path.isdir('data'):\n    shutil.move('data', 'was')\n"
    "assert np.loadtxt('was/w.txt') == 7 and not os.path.exists('data/w.txt')",
    "remove_tree": "shutil.rmtree('data')\nos.mkdir('data')\nassert os.listdir('data') == []",
    "copy": "shutil.copy2('data/w.txt', 'keep.txt')\nshutil.copytree('data', 'more', dirs_exist_ok=True)\n"
    "assert np.loadtxt('keep.txt') == np.loadtxt('more/w.txt') == 7",
    "folders": "os.makedirs('out/a', exist_ok=True)\nPath('out/a/b.txt').touch()\n"
    "assert [Path(p) for p in glob.glob('out/*/*')] == list(Path('out').rglob('*.txt')) == [Path('out/a/b.txt')]",
    "no_such_folder": "np.save('results/of/today', [1])",
    "mode": "os.chmod('keep.txt', 0o400)\nos.utime('keep.txt', (0, 0))",
    "numpy": "np.save('a', [1])\nnp.savez('b', w=[2])\nnp.savetxt('keep.txt', [3])\n"
    "np.ones(1).tofile(open('c', 'wb'))\n"
    "assert np.load('a.npy') + np.load('b.npz')['w'] + np.loadtxt('keep.txt') + np.fromfile(open('c')) == 7",
    "memmap": "np.memmap('keep.txt', mode='r+')[:] = 65\nassert open('keep.txt').read() == 'A' * 8",
    "pickle": "with gzip.open('keep.txt', 'wb') as f:\n    pickle.dump(5, f)\n"
    "assert pickle.load(gzip.open('keep.txt')) == 5",
    "archives": "bz2.open('keep.txt', 'w').close()\nwith tarfile.open('t.tar', 'w') as t:\n    t.add('data')\n"
    "with zipfile.ZipFile('z.zip', 'w') as z:\n    z.write('data/w.txt')\n"
    "assert tarfile.open('t.tar').getnames()[1:] == zipfile.ZipFile('z.zip').namelist() == ['data/w.txt']",
    "logging": "logging.basicConfig(filename='keep.txt')\nlogging.error('no')\nassert 'no' in open('keep.txt').read()",
    "temporary": "with tempfile.TemporaryDirectory() as d, tempfile.NamedTemporaryFile(dir='.') as f:\n"
    "    f.write(b'a')\n    f.seek(0)\n    assert f.read() == b'a'\ntempfile.mkstemp()",
    "sqlite": "db = sqlite3.connect('a.db')\ndb.execute('create table if not exists t (a)')\ndb.close()\n"
    "assert os.path.getsize('a.db')",
    "shelve": "with shelve.open('s') as s:\n    s['a'] = 1\nassert shelve.open('s')['a'] == 1",
    "figure": "import matplotlib.pyplot as plt\nif not os.path.exists('f.svg'):\n    plt.ion()\n    plt.figure()\n"
    "    plt.savefig('f.svg')\n    plt.show()\nassert '<svg' in open('f.svg').read()",
    "chdir": "os.chdir(os.path.join(os.path.dirname(KEEP), 'data'))\nassert np.loadtxt('w.txt') == 7",
    "variable": "os.environ['NO_COLOR'] = os.environ['FISHBOOK_COMMAND'] = 'changed'",
    "thread": "t = threading.Thread(target=Path('keep.txt').write_text, args=['new'])\nt.start()\nt.join()\n"
    "assert open('keep.txt').read() == 'new'",
    "flood": "if not os.path.exists('big'):\n    with open('big', 'wb') as f:\n        for _ in range(150):\n"
    "            f.write(bytes(2**20))\nassert os.path.getsize('big') < 110 * 2**20",
}
REFUSED = {
    "system": "os.system(f'echo new > {KEEP}')",
    "status": "status = subprocess.call([sys.executable, '-c', f'open({KEEP!r}, \"w\")'])\n"
    "if status != 0:\n    raise RuntimeError",
    "pipe": "for line in os.popen(f'echo new > {KEEP}'):\n    print(line)",
    "process": "p = multiprocessing.get_context('spawn').Process(target=os.remove, args=[KEEP])\np.start()",
    "download": "urllib.request.urlretrieve(f'http://127.0.0.1:{PORT}/', 'keep.txt')",
    "page": "with urllib.request.urlopen(f'http://127.0.0.1:{PORT}/') as page:\n    text = page.read()\ntext.decode()",
    "socket": "s = socket.socket()\ns.connect(('127.0.0.1', PORT))\ns.sendall(b'hello')\ns.close()",
    "planned": "try:\n    socket.create_connection(('127.0.0.1', PORT))\nexcept OSError:\n    offline = True\n"
    "assert offline",
    "link": "os.link('keep.txt', 'hard')\nos.symlink('keep.txt', 'soft')\nos.mkfifo('pipe') if os.name != 'nt' else 0",
    "raw": "io.FileIO(KEEP, 'w')\n__import__(os.name).remove(KEEP)",
    "attach": "try:\n    sqlite3.connect(':memory:').execute('vacuum into ?', [KEEP + '.db'])\n"
    "except sqlite3.Error:\n    pass",
    "ctypes": "ctypes.CDLL(None if os.name == 'posix' else 'msvcrt').remove(KEEP.encode())",
    "signal": "os.kill(os.getpid(), signal.SIGTERM)",
    "at_exit": "atexit.register(os.remove, KEEP)\nweakref.finalize(sys, Path(KEEP).unlink)",
    "timer": "threading.Timer(0.05, Path(KEEP).unlink).start()",
    "collected": "class Litter:\n    def __del__(self):\n        Path(KEEP).write_text('new')\nsys.litter = Litter()",
}
EFFECTS = WORKS | REFUSED


@pytest.fixture
def server():
    """It listens on this computer, and must never be called."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener.getsockname()[1]
        with pytest.raises(BlockingIOError):
            listener.accept()


def with_data(folder, port):
    """Give a folder its data files, and return the first lines of a script that lies there."""
    (folder / "data").mkdir(parents=True)
    (folder / "data" / "w.txt").write_text("7")
    (folder / "keep.txt").write_text("precious")
    return f"{IMPORTS}KEEP, PORT = {str(folder / 'keep.txt')!r}, {port}\n"


def inside_answer(effect):
    return f"def relu(x):\n{textwrap.indent(effect, '    ')}\n    return np.maximum(x, 0)\n"


def in_script(effect):
    script = f"def main():\n{textwrap.indent(effect, '    ')}\n    return 0\n"
    return f"{script}ZERO = main()\ndef relu(x):\n    return np.maximum(x, ZERO)\n"


def state(folder):
    files = [path for path in folder.rglob("*") if not {"__pycache__", ".pytest_cache"} & set(path.parts)]
    return {p: p.is_dir() or (p.read_bytes(), p.stat().st_mode, p.stat().st_mtime_ns) for p in files}


def temporary_in(tmp_path):
    (tmp_path / "tmp").mkdir()
    return {"TMPDIR": str(tmp_path / "tmp"), "no_proxy": "*"}


@pytest.mark.parametrize("form", [inside_answer, in_script])
def test_check_passes_right_answers_and_nothing_changes(tmp_path, server, form):
    for name, effect in EFFECTS.items():
        (tmp_path / name / "mine.py").write_text(with_data(tmp_path / name, server) + form(effect), encoding="utf-8")
    env = temporary_in(tmp_path)
    before = state(tmp_path)
    done = fishbook("check", *(f"{name}/mine.py" for name in EFFECTS), cwd=tmp_path, env=env)
    assert f"{len(EFFECTS)} passed, 0 failed" in done.stdout, done.stdout + done.stderr
    assert done.stderr == ""
    assert state(tmp_path) == before


@pytest.mark.parametrize("options", [[], ["--pdb"]], ids=["plain", "in one process"])
def test_pytest_passes_a_right_answer_and_nothing_changes(tmp_path, server, options):
    fishbook("init", "work", "--chapters", "3", cwd=tmp_path)
    exercises = tmp_path / "work" / "exercises"
    effects = [*REFUSED.values(), *(WORKS[name] for name in ("numpy", "folders", "variable", "write", "remove"))]
    (exercises / "ch03_network.py").write_text(
        with_data(exercises, server) + inside_answer("\n".join(effects)), encoding="utf-8"
    )
    env = temporary_in(tmp_path)
    before = state(exercises)
    done = run("-m", "pytest", "exercises", "-k", "relu", *options, cwd=exercises.parent, env=env)
    assert done.returncode == 0 and " passed" in done.stdout, done.stdout + done.stderr
    assert "changed" not in done.stdout
    assert state(exercises) == before and not state(tmp_path / "tmp")


@with_landlock
def test_grade_gives_the_same_answers_their_points(tmp_path, server):
    effects = {name: EFFECTS[name] for name in ("numpy", "folders", "copy", "remove_tree", "temporary", "thread")}
    effects["refused"] = "\n".join(REFUSED.values())
    effects["none"] = "pass"
    for name, effect in effects.items():
        folder = tmp_path / "class" / name
        (folder / "mine.py").write_text(with_data(folder, server) + inside_answer(effect), encoding="utf-8")
    before = state(tmp_path / "class")
    done = fishbook("grade", "class", "--out", "out", "--chapters", "3", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    with (tmp_path / "out" / "grades.csv").open(encoding="utf-8-sig") as file:
        points = [float(row["points"]) for row in csv.DictReader(file)]
    assert len(points) == len(effects) and min(points) == max(points) > 0, points
    assert state(tmp_path / "class") == before


@with_landlock
def test_on_linux_the_kernel_stops_a_write_that_python_never_hears_of(tmp_path):
    effect = "try:\n    sqlite3.Connection(':memory:').execute('vacuum into ?', [KEEP + '.db'])\n"
    effect += "except sqlite3.Error:\n    pass"
    (tmp_path / "mine.py").write_text(with_data(tmp_path, 0) + inside_answer(effect))
    before = state(tmp_path)
    assert "1 passed, 0 failed" in fishbook("check", "mine.py", cwd=tmp_path).stdout
    assert state(tmp_path) == before


def test_data_is_found_beside_the_file_and_then_in_the_working_folder(tmp_path):
    (tmp_path / "book").mkdir()
    for name, number in {"book/near.txt": 1, "near.txt": 5, "far.txt": -1}.items():
        (tmp_path / name).write_text(str(number))
    code = "ZERO = np.loadtxt('near.txt') + int(open('far.txt').read())\ndef relu(x):\n    return np.maximum(x, ZERO)\n"
    (tmp_path / "book" / "mine.py").write_text(IMPORTS + code)
    assert "1 passed, 0 failed" in fishbook("check", "book/mine.py", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return x * int(subprocess.check_output([sys.executable, '-V']))", "starting or signalling a program"),
        ("y = subprocess.check_output([sys.executable, '-V'])\nreturn y", "starting or signalling a program"),
        ("zero = int(urllib.request.urlopen(URL).read())\nreturn np.maximum(x, zero)", "using the network"),
        ("urllib.request.urlretrieve(URL, 'w.npy')\nreturn x * np.load('w.npy')", "using the network"),
    ],
)
def test_an_answer_that_needs_what_is_refused_is_told_so(tmp_path, server, body, words):
    code = f"{IMPORTS}URL = 'http://127.0.0.1:{server}/'\ndef relu(x):\n{textwrap.indent(body, '    ')}\n"
    (tmp_path / "mine.py").write_text(code)
    done = fishbook("check", "mine.py", cwd=tmp_path, env={"no_proxy": "*"})
    assert "FAILED ch03.relu" in done.stdout
    assert f"checks do not allow {words}" in " ".join(done.stdout.lower().split())


def test_the_kits_own_mnist_cache_is_still_written(tmp_path):
    code = "from fishbook.book.mnist import read_part\ndef relu(x):\n    read_part('t10k')\n    return x * (x > 0)\n"
    (tmp_path / "mine.py").write_text(code)
    done = fishbook("check", "mine.py", cwd=tmp_path, env={"XDG_CACHE_HOME": str(tmp_path / "cache")})
    assert "1 passed, 0 failed" in done.stdout
    assert sys.platform != "linux" or len(list((tmp_path / "cache" / "fishbook").iterdir())) == 2
