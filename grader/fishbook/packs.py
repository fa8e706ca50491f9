"""Importing this loads the packs, so that a stub or notebook can import `fishbook.packs.NAME.solutions` by itself."""

from fishbook.workspace.packs import installed_catalog

__path__: list[str] = []  # each pack enters itself below this name

installed_catalog()
