"""Each guard, beside a control that shows the same action succeeding without it.

Everything here is aimed at files, listeners and processes that the tests make.
"""

import errno
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from sandbox_entry import launch

from fishbook.basics.paths import ROOT
from fishbook.sandbox import ChildFailed, Limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
REFUSED = [{"refused": errno.EACCES}, {"refused": errno.EPERM}]
MIB = 2**20


@pytest.fixture(scope="module")
def launcher():
    with launch() as launcher:
        yield launcher


@pytest.fixture
def child(launcher):
    with launcher.start() as child:
        yield child


@pytest.fixture(scope="module")
def control():
    with launch(confined=False) as launcher, launcher.start() as child:
        yield child


def assert_guarded(child, control, source):
    assert child.ask(source, 5) in REFUSED
    assert control.ask(source, 5) is None


def write(path, text="secret"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize(
    "action",
    [
        "open(file).close()",
        "os.listdir(folder)",
        "open(f'/proc/self/root{file}').close()",
        "open(file, 'a').close()",
        "open(folder + '/new', 'x').close()",
        "os.close(os.open(file, os.O_ACCMODE))",
        "os.truncate(file, 0)",
        "os.remove(file)",
        "os.rename(file, 'taken')",
        "os.link(file, 'linked')",
        "os.symlink(file, 'symlinked')",
        "os.mkdir(folder + '/new')",
        "os.chmod(file, 0o777)",
        "os.chown(file, os.getuid(), os.getgid())",
        "os.utime(file, (0, 0))",
        "os.setxattr(file, 'user.grade', b'A')",
        "libc('inotify_add_watch', libc('inotify_init'), folder.encode(), 1)",
    ],
)
def test_files_outside_scratch_are_closed(child, control, tmp_path, action):
    file = write(tmp_path / "gradebook.db")
    assert_guarded(child, control, f"file, folder = {str(file)!r}, {str(tmp_path)!r}\n{action}")


@pytest.mark.parametrize("landlock_version", [None, 1])
def test_installed_packages_can_be_read_but_not_changed(control, tmp_path, landlock_version):
    file = write(tmp_path / "site-packages" / "installed.py", "answer = 42")
    setup = f"from fishbook.sandbox import landlock; landlock.version = lambda: {landlock_version}"
    with launch(setup if landlock_version else "", [file.parent]) as launcher, launcher.start() as child:
        assert child.ask("import installed; result = installed.answer", 5) == 42
        for action in [
            "open(file, 'a').close()",
            "os.close(os.open(file, os.O_RDONLY | os.O_TRUNC))",
            "os.truncate(file, 0)",
            "with open(file) as f: os.fchmod(f.fileno(), 0o666)",
            "with open(file) as f: os.utime(f.fileno())",
            "with open(file) as f: fcntl.flock(f, fcntl.LOCK_EX)",
        ]:
            assert_guarded(child, control, f"import fcntl; file = {str(file)!r}\n{action}")


def test_private_folders_stay_closed_around_and_inside_pythons_own(control, tmp_path, monkeypatch):
    packages = write(tmp_path / "course/lib/site-packages/installed.py", "answer = 42").parent
    names = ["../../gradebook.db", "../notes.txt", "home/.profile", "current/a.py", "deep/class/a.py"]
    secrets = [write(packages / name) for name in names] + [write(tmp_path / "checkout/tests.py")]
    (packages / "shortcut").symlink_to(packages / "home")
    monkeypatch.chdir(packages / "current")
    environment = {"HOME": str(packages / "home"), "LD_LIBRARY_PATH": f"{os.getenv('LD_LIBRARY_PATH', '')}:{tmp_path}"}
    launcher = launch("", [packages, tmp_path / "checkout"], environment, private=[packages / "deep/class"])
    with launcher, launcher.start() as child:
        assert child.ask("import installed; result = installed.answer", 5) == 42
        for secret in [*secrets, packages / "shortcut/.profile"]:
            assert_guarded(child, control, f"open({str(secret)!r}).close()")
            assert_guarded(child, control, f"os.listdir({str(secret.parent)!r})")


def test_only_the_kits_own_part_of_the_checkout_is_open(child, control):
    for folder in (ROOT / "solutions", ROOT / "datasets"):
        assert sorted(child.ask(f"result = os.listdir({str(folder)!r})", 5)) == sorted(os.listdir(folder))
    assert_guarded(child, control, f"open({__file__!r}).close()")


def test_scratch_is_usable_private_and_removed(launcher, child, control):
    with launcher.start() as sibling:
        work = "os.makedirs('a/b'); open('x', 'w').write('mine'); os.rename('x', 'a/x'); os.rmdir('a/b')"
        assert sibling.ask(f"{work}; result = [os.getcwd(), open('a/x').read()]", 5) == [str(sibling.folder), "mine"]
        assert sibling.ask("import tempfile; tempfile.TemporaryFile().close()", 5) is None
        assert_guarded(child, control, f"open('{sibling.folder}/a/x').close()")
        assert_guarded(child, control, "os.mkdir('hidden', 0o300)")
    assert not sibling.folder.exists()


def test_nothing_is_inherited_from_the_caller_or_an_earlier_child(tmp_path):
    secret = b"private-seed-0451"

    def in_memory(pid):
        with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
            for region in Path(f"/proc/{pid}/maps").read_text().splitlines():
                if region.split()[1] == "rw-p":
                    start, end = (int(address, 16) for address in region.split()[0].split("-"))
                    if secret in os.pread(memory.fileno(), end - start, start):
                        return True
        return False

    with write(tmp_path / "gradebook.db").open() as gradebook:
        os.set_inheritable(gradebook.fileno(), True)
        launcher = launch(f"left_open = open({gradebook.name!r})", environment={"SEED": secret.decode()})
    with launcher:
        with launcher.start() as first:
            first.ask(f"result = kept = {secret.decode()!r}", 5)
            assert in_memory(first.pid)
        with launcher.start() as second:
            assert not in_memory(second.pid)
            assert second.ask("result = left_open.read()", 5) == ""
            opened = [os.readlink(link) for link in Path(f"/proc/{second.pid}/fd").iterdir()]
            assert [name[:5] for name in opened if name != os.devnull] == ["pipe:", "pipe:"]


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM], ids=["stream", "datagram"])
@pytest.mark.parametrize("place", ["loopback", "path", "abstract"])
def test_no_socket_reaches_a_listener(child, control, tmp_path_factory, place, kind):
    path = str(tmp_path_factory.mktemp("s") / "s")
    family = socket.AF_INET if place == "loopback" else socket.AF_UNIX
    with socket.socket(family, kind) as listener:
        listener.bind({"loopback": ("127.0.0.1", 0), "path": path, "abstract": "\0" + path}[place])
        if kind == socket.SOCK_STREAM:
            listener.listen()
        source = f"with socket.socket({family}, {kind}) as s: s.connect({listener.getsockname()!r})"
        assert_guarded(child, control, source)


@pytest.mark.parametrize(
    "action",
    [
        "socket.socketpair()",
        "os.waitpid(os.fork() or os._exit(0), 0)",
        "import subprocess; subprocess.run([sys.executable, '-V'])",
        "libc('memfd_create', b'memory', 0)",
        "import mmap; mmap.mmap(-1, 4096, mmap.MAP_SHARED)",
        "libc('prctl', 1, 0)",  # stop dying with the template
    ],
)
def test_no_new_processes_or_unmeasured_memory(child, control, action):
    assert_guarded(child, control, action)


@pytest.mark.parametrize(
    "action",
    [
        "os.kill(pid, signal.SIGCONT)",
        "libc('tgkill', pid, pid, 0)",
        "os.close(libc('syscall', 434, pid, 0))",  # pidfd_open, which some builds of Python lack
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
        "resource.prlimit(pid, resource.RLIMIT_NOFILE, resource.prlimit(pid, resource.RLIMIT_NOFILE))",
        "os.setpriority(os.PRIO_PROCESS, pid, os.getpriority(os.PRIO_PROCESS, pid))",
        "os.sched_setaffinity(pid, os.sched_getaffinity(pid))",
        "open(f'/proc/{pid}/environ').close()",
        "open(f'/proc/{pid}/cmdline').close()",
        "os.listdir(f'/proc/{pid}/fd')",
    ],
)
def test_the_grader_the_template_and_a_sibling_are_out_of_reach(launcher, child, control, action):
    with launcher.start() as sibling:
        for pid in (os.getpid(), psutil.Process(child.pid).ppid(), sibling.pid):
            assert_guarded(child, control, f"import fcntl, resource; pid = {pid}\n{action}")


def test_a_sibling_cannot_be_traced(launcher, child, control):
    seize = "libc('ptrace', 0x4206, {}, 0, 0)"
    with launcher.start() as sibling:
        assert child.ask(seize.format(sibling.pid), 5) in REFUSED
    own_child = "pid = os.fork() or time.sleep(5) or os._exit(0)"  # many systems let nobody trace any other process
    assert control.ask(f"{own_child}; {seize.format('pid')}; os.kill(pid, 9); os.waitpid(pid, 0)", 5) is None


def test_root_keeps_no_capability(child, control):
    def capabilities(pid):
        return int(Path(f"/proc/{pid}/status").read_text().split("CapPrm:")[1].split()[0], 16)

    assert capabilities(child.pid) == 0
    assert capabilities(control.pid) == capabilities(os.getpid())
    assert child.ask("import resource; libc('setrlimit', resource.RLIMIT_CORE, bytes(16))", 5) in REFUSED


@pytest.fixture(scope="module")
def tight():
    limits = Limits(memory_bytes=64 * MIB, file_bytes=MIB, scratch_bytes=4 * MIB, reply_bytes=MIB, threads=4)
    with launch(limits=limits) as launcher:
        yield launcher


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("bytes(100 * 2**20)", "memory"),
        ("for i in range(8): open(str(i), 'wb').write(bytes(2**20))", "disk"),
        ("for i in range(8): open(str(i), 'wb').truncate(2**20)", "disk"),
        ("for i in range(300): open(str(i), 'wb').close()", "disk"),
        ("for i in range(8): f = open('x', 'wb'); os.remove('x'); f.write(bytes(2**20))", "disk"),
        ("for i in range(8): os.write(1, bytes(2**20))", "disk"),
        ("for i in range(8): threading.Thread(target=time.sleep, args=(9,)).start()", "threads"),
        ("result = 'x' * 2**21", "output"),
    ],
)
def test_limits(tight, child, source, kind):
    with tight.start() as limited, pytest.raises(ChildFailed) as failure:
        limited.ask(source, 5)
    assert failure.value.kind == kind
    assert child.ask(source, 5) in (None, "x" * 2**21)


def test_file_size_is_limited_and_replies_do_not_count_as_writing(tight, child):
    source = "open('big', 'wb').write(bytes(2**21))"
    with tight.start() as limited:
        assert limited.ask(source, 5) == {"refused": errno.EFBIG}
        for _ in range(10):
            assert len(limited.ask("result = 'x' * 10**6", 5)) == 10**6
    assert child.ask(source, 5) is None


def test_deeply_nested_folders_are_removed(child):
    with pytest.raises(ChildFailed) as failure:
        child.ask("for _ in range(2100): os.mkdir('d'); os.chdir('d')", 5)
    assert failure.value.kind == "disk"
    assert not child.folder.exists()


def eventually(condition):
    deadline = time.monotonic() + 10
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_child_does_not_run_between_requests(child):
    child.ask("threading.Thread(target=exec, args=('while True: pass',)).start()", 5)
    assert eventually(lambda: psutil.Process(child.pid).status() == psutil.STATUS_STOPPED)


GRADER = """
import sys
from sandbox_entry import launch
child = (launcher := launch(confined=sys.argv[1] == "True")).start()
print(child.folder, flush=True)
child.ask("signal.signal(signal.SIGTERM, signal.SIG_IGN); open('started', 'w'); sum(range(10**12))", 60)
"""


@pytest.mark.parametrize(("confined", "victim"), [(True, "grader"), (True, "template"), (False, "grader")])
def test_nothing_outlives_a_sigkill(tmp_path, confined, victim):
    with subprocess.Popen(
        [sys.executable, "-c", GRADER, str(confined)],
        cwd=Path(__file__).parent,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        text=True,
    ) as grader:
        folder = Path(grader.stdout.readline().strip())
        assert eventually((folder / "started").exists)
        processes = psutil.Process(grader.pid).children(recursive=True)
        assert len(processes) == (2 if confined else 3)  # the child and the template; or its spare and its tether
        os.kill(grader.pid if victim == "grader" else processes[0].pid, signal.SIGKILL)
        assert eventually(lambda: all(map(is_gone, processes)))
    assert not folder.exists()
