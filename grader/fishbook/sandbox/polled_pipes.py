"""The pipes of a confined child (Linux only). It gets many short requests, and threads would add much to each."""

import os
import select
import time
from contextlib import suppress
from typing import IO

from fishbook.sandbox.attachments import line_start

CHUNK_BYTES = 2**16  # what a pipe holds


class PolledPipes:
    """They are used as `Pipes` are, but a long line is sent on only while the caller waits for one."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], longest_line: int) -> None:
        """`replies` must have nothing in its buffer."""
        self._requests, self._replies, self._longest_line = requests, replies, longest_line
        self._outgoing, self._incoming = bytearray(), bytearray()
        self._searched = 0  # so many of the incoming bytes hold no newline
        os.set_blocking(requests.fileno(), False)

    def send(self, line: bytes) -> None:
        self._outgoing += line + b"\n"
        self._write()

    def receive(self, seconds: float) -> bytes | None:
        ends_at = time.monotonic() + seconds
        while (newline := self._incoming.find(b"\n", max(self._searched, line_start(self._incoming)))) < 0:
            self._searched = len(self._incoming)
            if self._searched > self._longest_line:
                return self._take(self._searched)
            if (left := ends_at - time.monotonic()) <= 0:
                return None
            if self._wait(left):
                if not (chunk := os.read(self._replies.fileno(), CHUNK_BYTES)):
                    return self._take(self._searched)
                self._incoming += chunk
        return self._take(newline + 1)

    def close(self) -> None:
        self._requests.close()
        self._replies.close()

    def _wait(self, seconds: float) -> bool:
        """Whether there is something to read."""
        pipes = select.poll()
        pipes.register(self._replies, select.POLLIN)
        if self._outgoing:
            pipes.register(self._requests, select.POLLOUT)
        ready = dict(pipes.poll(1000 * seconds))
        if self._requests.fileno() in ready:
            self._write()
        return self._replies.fileno() in ready

    def _write(self) -> None:
        try:
            with suppress(BlockingIOError):
                del self._outgoing[: os.write(self._requests.fileno(), self._outgoing)]
        except OSError:
            self._outgoing.clear()  # the child has ended, which its replies are about to show

    def _take(self, length: int) -> bytes:
        line = bytes(memoryview(self._incoming)[:length])
        del self._incoming[:length]
        self._searched = 0
        return line
