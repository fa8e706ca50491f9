"""A stray file: nothing but the manifest says what is a chapter."""

raise RuntimeError("this file must never be imported")
