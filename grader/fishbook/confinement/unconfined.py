"""The main program of an unconfined child, on any system."""

import os
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from fishbook.confinement.environment import move_into
from fishbook.confinement.serving import load_handler, read_plan, serve, silence


def exit_after(pid: int) -> None:
    with suppress(psutil.Error):
        caller = psutil.Process(pid)
        while caller.is_running() and caller.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(1)


def main() -> None:
    # The caller reads the log once the replies end, so they stay open until any traceback has been written.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb", closefd=False) as replies:
        silence(0, 1)
        plan = read_plan()
        threading.Thread(target=exit_after, args=(plan["caller"],), daemon=True).start()
        handler = load_handler(plan)
        move_into(Path(requests.readline().decode().strip()).absolute())
        serve(handler, requests, replies)


if __name__ == "__main__":
    main()
