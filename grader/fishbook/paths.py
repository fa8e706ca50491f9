"""Where the solutions and the data are: inside the package in a wheel, at the top of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent
ROOT = PACKAGE if (PACKAGE / "solutions").is_dir() else PACKAGE.parents[1]
SOLUTIONS = ROOT / "solutions"
DATASETS = ROOT / "datasets"

MARKER = "fishbook.toml"  # lies beside the chapter files of a workspace


def exercises_around(start: Path) -> Path | None:
    """The folder of chapter files of the workspace that `start` is in."""
    folders = (folder for above in (start, *start.parents) for folder in (above, above / "exercises"))
    return next((folder for folder in folders if (folder / MARKER).is_file()), None)
