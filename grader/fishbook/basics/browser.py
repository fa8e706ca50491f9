"""Whether this is the Python of the browser site, which has no threads, no processes and no packages but NumPy."""

import importlib
import sys
from typing import Any

IN_A_BROWSER = sys.platform == "emscripten"


def machine() -> Any:
    """The WebAssembly module that Python runs in, with its memory and its stack."""
    return importlib.import_module("pyodide_js")._module


BROWSERS_CACHE = "/cache"  # its cache folder
