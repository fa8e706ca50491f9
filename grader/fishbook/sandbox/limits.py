"""How much one child may use. Time is limited per request, by `Child.ask`."""

from dataclasses import dataclass

MIB = 2**20


@dataclass(frozen=True)
class Limits:
    memory_bytes: int = 2048 * MIB  # on top of what the template has loaded
    file_bytes: int = 128 * MIB
    scratch_bytes: int = 256 * MIB  # the folder's size, and also all that the child ever writes or prints
    reply_bytes: int = 16 * MIB
    threads: int = 64
    open_files: int = 256
