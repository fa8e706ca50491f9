"""What a confined child may read: Python, its installed packages and the kit."""

import os
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from fishbook.authoring import Pack
from fishbook.basics.paths import BOOK, PACKAGE

SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/local/share/fonts", "/usr/share/matplotlib", "/etc/matplotlibrc"),
    *("/usr/share/zoneinfo", "/etc/localtime", "/dev/urandom", "/proc/cpuinfo", "/sys/devices/system/cpu"),
)


def import_folders() -> list[str]:
    """The part of sys.path that holds installed code. The rest may be a checkout, a course or a home."""
    return [
        str(path)
        for path in map(Path, sys.path)
        if path == Path(sysconfig.get_path("stdlib"))
        or path.name in ("lib-dynload", "site-packages", "dist-packages")
        or any(path.glob("*.dist-info"))
    ]


def kit(pack_folders: list[Path]) -> list[Path]:
    """The book is always part of it, since any code may use `fishbook.solutions` and `fishbook.load_mnist`."""
    packs = dict.fromkeys(map(Pack.at, [BOOK, *pack_folders]))
    return [PACKAGE, *(folder for pack in packs for folder in pack.folders)]


def paths(kit: list[Path], private: list[Path]) -> set[Path]:
    """The files and folders to open, none of which holds a private path."""
    # These folders may hold anything else as well, so only their shared libraries are opened.
    mixed = [Path(sys.base_prefix, "lib"), Path("/usr/local/lib")]
    mixed += [Path(folder) for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":") if folder]
    libraries = [path for folder in mixed for path in folder.glob("lib*.so*") if path.is_file()]
    wanted = [*map(Path, SYSTEM), *map(Path, import_folders()), *libraries, *kit]
    return {part for path in wanted if os.path.exists(path) for part in _without(path.resolve(), private)}


def _without(path: Path, private: list[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder with a private path in it is replaced by its other entries."""
    if path in private:
        return
    if not any(closed.is_relative_to(path) for closed in private):
        yield path
        return
    for entry in path.iterdir():
        if not entry.is_symlink():
            yield from _without(entry, private)
