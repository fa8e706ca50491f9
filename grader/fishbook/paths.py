"""Where the solutions and the data are: inside the package in a wheel, at the top of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent
ROOT = PACKAGE if (PACKAGE / "solutions").is_dir() else PACKAGE.parents[1]
SOLUTIONS = ROOT / "solutions"
DATASETS = ROOT / "datasets"

MARKER = "fishbook.toml"  # lies beside the chapter files of a workspace
