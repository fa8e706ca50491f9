"""Where things are."""

from pathlib import Path, PurePath

PACKAGE = Path(__file__).parents[1]
# Holds the book's solutions and data: the package in a wheel, and the top of a checkout.
ROOT = PACKAGE if (PACKAGE / "solutions").is_dir() else PACKAGE.parents[1]
BOOK = PACKAGE / "book"

WORKSPACE_FILE = "fishbook.toml"  # lies beside the chapter files of a workspace


def exercises_around(start: Path) -> Path | None:
    """The folder of chapter files of the workspace that `start` is in."""
    folders = (folder for above in (start, *start.parents) for folder in (above, above / "exercises"))
    return next((folder for folder in folders if (folder / WORKSPACE_FILE).is_file()), None)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("fishbook", appauthor=False)


def shown(path: PurePath) -> str:
    """The path as a user would type it: from the current folder, if the file is below it."""
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()
