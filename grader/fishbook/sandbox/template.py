"""The main program of the template (Linux only). It loads everything once, then forks a child on each order.

Children inherit its memory, so it never sees a request or a reply: it only passes two pipes on.
"""

import gc
import os
import select
import signal
import socket
import sys
from functools import partial
from pathlib import Path

from fishbook.basics import scratch
from fishbook.sandbox import forks
from fishbook.sandbox.environment import move_into
from fishbook.sandbox.limits import Limits
from fishbook.sandbox.lockdown import Lockdown
from fishbook.sandbox.serving import Handler, load_handler, read_plan, silence


def confine(handler: Handler, lockdown: Lockdown, folder: Path) -> Handler:
    move_into(folder)
    lockdown.apply(folder)
    return handler


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # unwind, so that no cache is left half written
    control = socket.socket(fileno=os.dup(0))
    silence(0)
    folder, plan = Path.cwd(), read_plan()
    handler = load_handler(plan)
    lockdown = Lockdown(Limits(**plan["limits"]), list(map(Path, plan["packs"])), list(map(Path, plan["private"])))
    gc.freeze()  # a collection in a child would otherwise copy most of the shared pages
    children: dict[str, int] = {}
    try:
        # The socket alone would not tell of the caller's death: a fork of the caller may hold it open.
        while os.getppid() == plan["caller"]:
            if not select.select([control], [], [], 0.2)[0]:
                continue
            order, pipes, _, _ = socket.recv_fds(control, 256, 2)
            match order.decode().split():
                case ["start", name]:
                    children[name] = forks.fork(partial(confine, handler, lockdown, folder / name), *pipes)
                case ["end", name]:
                    control.send(b"%d" % forks.end(children.pop(name)))
                case _:
                    break
    except (SystemExit, ConnectionError):
        pass  # the caller has finished, or is dead
    for pid in children.values():
        forks.end(pid)
    scratch.remove(folder)
    os._exit(0)


if __name__ == "__main__":
    main()
