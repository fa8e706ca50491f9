"""`fishbook site`: write the static site, and serve it on this computer."""
