"""The main program of the template (Linux only). It loads everything once, then forks a child on each order.

Children inherit its memory, so it never sees a request or a reply: it only passes two pipes on.
"""

import gc
import importlib
import os
import select
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from fishbook.basics import paths, scratch
from fishbook.sandbox import forks
from fishbook.sandbox.environment import move_into
from fishbook.sandbox.landlock import libc
from fishbook.sandbox.limits import Limits
from fishbook.sandbox.lockdown import Lockdown
from fishbook.sandbox.serving import Handler, load_handler, read_plan, silence

Confine = Callable[[Path, int], Handler]  # given the child's folder and the id of its parent

told_to_leave = threading.Event()


def leave(*_: object) -> NoReturn:
    """Unwind, so that no cache is left half written. Python drops an exit that falls in a callback, so it is noted."""
    told_to_leave.set()
    sys.exit()


def confine(handler: Handler, lockdown: Lockdown, folder: Path, parent: int) -> Handler:
    move_into(folder)
    lockdown.apply(folder, parent)
    return handler


def orders(control: socket.socket, parent: int) -> Iterator[tuple[list[str], list[int]]]:
    """The words of each, and the descriptors that come with it, until the caller has finished or is dead."""
    # The socket alone would not tell of the caller's death: a fork of the caller may hold it open.
    while os.getppid() == parent and not told_to_leave.is_set():
        if select.select([control], [], [], 0.2)[0]:
            order, descriptors, _, _ = socket.recv_fds(control, 256, 2)
            if not order:
                return
            yield order.decode().split(), descriptors


def obey(control: socket.socket, parent: int, confine: Confine) -> None:
    children: dict[str, int] = {}
    branches = []
    own_id = os.getpid()
    with suppress(SystemExit, ConnectionError):
        for order, descriptors in orders(control, parent):
            match order:
                case ["start", name]:
                    children[name] = forks.fork(partial(confine, Path(name).absolute(), own_id), *descriptors)
                case ["end", name]:
                    control.send(b"%d" % forks.end(children.pop(name)))
                case ["branch"]:
                    with socket.socket(fileno=descriptors[0]) as theirs:
                        branches.append(os.fork() or be_a_branch(theirs, own_id, confine))
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # it is leaving already
    for pid in children.values():
        forks.end(pid)
    for pid in branches:
        forks.end(pid, signal.SIGTERM)


def be_a_branch(control: socket.socket, parent: int, confine: Confine) -> NoReturn:
    """With a branch for each worker, none has to wait while another's child is forked or ended."""
    try:
        obey(control, parent, confine)
    finally:
        os._exit(0)


def load_early() -> None:
    """What nearly every plan needs. The caller has more to load, and so is not ready with its own yet."""
    from fishbook.authoring import Pack

    for module in ("fishbook.sandbox.readable", "fishbook.sandbox.syscalls", "threadpoolctl"):
        importlib.import_module(module)
    Pack.at(paths.BOOK)


def main(module: str, caller: int) -> None:
    signal.signal(signal.SIGTERM, leave)
    control = socket.socket(fileno=os.dup(0))
    silence(0)
    folder = Path.cwd()
    gc.disable()  # nearly all that is loaded stays
    importlib.import_module(module)
    load_early()
    if next(orders(control, caller), None):  # the first says that the plan is there
        plan = read_plan()
        handler = load_handler(plan)
        lockdown = Lockdown(Limits(**plan["limits"]), list(map(Path, plan["packs"])), list(map(Path, plan["private"])))
        if hasattr(libc, "malloc_trim"):
            libc.malloc_trim(0)  # or each child would copy free memory, page by page, as it came to use it
        gc.freeze()  # a collection in a child would otherwise copy most of the shared pages
        gc.set_threshold(100_000)  # syntax trees and results make many objects, and little garbage
        gc.enable()
        obey(control, caller, partial(confine, handler, lockdown))
    scratch.remove(folder)
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
