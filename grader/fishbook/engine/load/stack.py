"""Stop an endless recursion before it ends a browser's Python for good.

Python's own limit is enough where one function calls another directly. But a call by way of C, as through np.vectorize,
also fills the browser's stack, which holds only a hundred or so of those.
"""

import sys

from fishbook.basics.browser import machine

TICKS_BETWEEN_LOOKS = 4
USUAL_FRAMES = 60  # no recursion has gone far until Python's stack is deeper
MOST_NESTED_LOOKS = 8


class StackWatch:
    def __init__(self) -> None:
        self._ticks = 0
        self._addresses: list[int] = []  # of C's stack, at the looks that the code may still be inside. It grows down

    def tick(self) -> None:
        self._ticks += 1
        if self._ticks % TICKS_BETWEEN_LOOKS:
            return
        try:
            sys._getframe(USUAL_FRAMES)
        except ValueError:
            self._addresses.clear()
            return
        address = machine().stackSave()
        self._addresses = [*(outer for outer in self._addresses if outer > address), address]
        if len(self._addresses) > MOST_NESTED_LOOKS:
            raise RecursionError("maximum recursion depth exceeded")
