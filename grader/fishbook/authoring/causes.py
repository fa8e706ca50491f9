"""Why a check failed."""

from typing import NamedTuple

from fishbook.basics.words import Place, Words, render


class Cause(NamedTuple):
    name: str | None  # stable, and the same in every language. None if the mistake is not known
    message: Words  # says what happened and where to look. It gives no answer away, and does not scold
    place: Place | None = None  # the line at fault, which may be in a helper or another file
    details: tuple[Words | Place, ...] = ()  # each on a line of its own: Python's error, the shapes, a second line

    @property
    def lines(self) -> list[Words | Place]:
        return [self.message, self.place, *self.details] if self.place else [self.message, *self.details]

    def __str__(self) -> str:
        return "\n".join(map(render, self.lines))
