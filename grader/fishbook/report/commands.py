"""The commands that a report tells a learner to type."""

from fishbook.authoring import Item
from fishbook.basics import invocation
from fishbook.engine import Catalog

FULL = "With --full, each item that trains takes up to a few minutes."


def command(arguments: str) -> str:
    return f"{invocation.program()} {arguments}"


def short_name(item: Item, catalog: Catalog) -> str:
    """The bare name, where that is enough."""
    namesakes = [other for other in catalog.items if item.name in other.names]
    return item.name if len(namesakes) == 1 else item.id
