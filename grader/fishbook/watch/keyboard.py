"""Read keys without waiting for them, and without Enter."""

import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

Keys = Callable[[], list[str]]

# As a terminal sends them, then as Windows does.
NAMES = {
    "\x1b[A": "up",
    "\x1b[B": "down",
    "\x1bOA": "up",
    "\x1bOB": "down",
    "\x1b[5~": "page up",
    "\x1b[6~": "page down",
}
NAMES |= {"\xe0H": "up", "\xe0P": "down", "\xe0I": "page up", "\xe0Q": "page down"}


def keys_in(typed: str) -> list[str]:
    """A Chinese or Japanese input method may send a full-width letter, which counts as the plain one."""
    keys = re.findall(r"\x1b[\[O][\d;]*.|[\0\xe0].|.", typed, re.DOTALL)
    return [NAMES.get(key) or unicodedata.normalize("NFKC", key).lower() for key in keys]


@contextmanager
def keyboard() -> Iterator[Keys | None]:
    """Gives a function that returns the keys pressed since its last call, or None if there is no keyboard."""
    if not (sys.stdin and sys.stdin.isatty()):
        yield None
    elif sys.platform == "win32":
        import msvcrt

        def pressed() -> list[str]:
            typed = ""
            while msvcrt.kbhit():
                typed += msvcrt.getwch()
                if typed[-1] in "\0\xe0":  # the first half of an arrow key
                    typed += msvcrt.getwch()
            return keys_in(typed)

        yield pressed
    else:
        import select
        import termios
        import tty

        terminal = sys.stdin.fileno()

        def pressed() -> list[str]:
            if not select.select([terminal], [], [], 0)[0]:
                return []
            typed = os.read(terminal, 1024)
            return keys_in(typed.decode(sys.stdin.encoding, "ignore")) if typed else ["q"]  # the terminal has closed

        before = termios.tcgetattr(terminal)
        try:
            tty.setcbreak(terminal)
            settings = termios.tcgetattr(terminal)
            settings[tty.CC][termios.VSUSP] = os.fpathconf(terminal, "PC_VDISABLE")  # Ctrl-Z was meant for the editor
            termios.tcsetattr(terminal, termios.TCSANOW, settings)
            yield pressed
        finally:
            with suppress(termios.error):
                termios.tcsetattr(terminal, termios.TCSAFLUSH, before)
