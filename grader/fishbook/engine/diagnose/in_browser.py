"""Explain that a browser lacks a package. Nothing can be installed there."""

import importlib.util

from fishbook.authoring import Cause, say
from fishbook.basics.browser import IN_A_BROWSER


def lacking_package(module: str) -> Cause | None:
    """None anywhere else, and if only a part of the package is lacking, which is then a typo."""
    package = module.partition(".")[0]
    if not IN_A_BROWSER or not package.isidentifier() or importlib.util.find_spec(package):
        return None
    message = say(
        "This needs `{name}`, which is not here. In a browser, you can import only NumPy, most of Python's standard "
        "library, and your own chapters. With fishbook installed on a computer, you can use other packages too.",
        name=package,
    )
    return Cause("import-not-found", message)
