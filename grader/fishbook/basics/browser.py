"""Whether this is the Python of the browser site, which has no threads, no processes and no packages but NumPy."""

import sys

IN_A_BROWSER = sys.platform == "emscripten"
