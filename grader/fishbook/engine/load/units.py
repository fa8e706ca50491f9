"""Cut a cell's statements into the units that are run, or not run, as one."""

import ast
from collections.abc import Iterator

from fishbook.engine.load import parsing
from fishbook.engine.load.parsing import Broken

Node = ast.stmt | Broken


def units(text: str) -> Iterator[tuple[Node, bool]]:
    """Each unit, and whether it stands under `if __name__ == "__main__":`."""
    for node in _keep_functions_whole(parsing.parse(text)):
        match node:
            case ast.If(ast.Compare(ast.Name("__name__") | ast.Constant("__main__"), [ast.Eq()], _), body):
                yield from ((part, True) for inner in body for part in _parts(inner))
            case _:
                yield from ((part, False) for part in _parts(node))


def _parts(node: Node) -> Iterator[Node]:
    """Split `import a, b`, so that using `a` never needs `b`. Free a definition from a script that encloses it."""
    match node:
        case ast.Import(names):
            yield from (ast.copy_location(ast.Import([name]), node) for name in names)
        case ast.ImportFrom(module, names, level):
            yield from (ast.copy_location(ast.ImportFrom(module, [name], level), node) for name in names)
        case ast.Try(body=body) | ast.With(body=body) if any(
            isinstance(n, ast.FunctionDef | ast.ClassDef) for n in body
        ):
            yield from (part for inner in body for part in _parts(inner))
        case _:
            yield node


def _keep_functions_whole(nodes: list[Node]) -> list[Node]:
    """A line that lost its indent cuts a function short. Its error then belongs to that function."""
    kept: list[Node] = []
    for node in nodes:
        previous = kept[-1] if kept else None
        is_finished = isinstance(previous, ast.FunctionDef) and isinstance(previous.body[-1], ast.Return)
        if isinstance(previous, ast.FunctionDef | ast.ClassDef) and not is_finished and has_lost_its_function(node):
            keyword = "class" if isinstance(previous, ast.ClassDef) else "def"
            error = IndentationError("this line is outside the function", (None, node.lineno, 1, ""))
            kept[-1] = Broken(previous.lineno, f"{keyword} {previous.name}", error)
        else:
            kept.append(node)
    return kept


def has_lost_its_function(node: Node) -> bool:
    """An unindented `return`, or an unindented line with the rest of a function's body after it."""
    if isinstance(node, Broken):
        is_indented = node.error.msg == "unexpected indent" and not parsing.STARTS_DEFINITION.match(node.text)
        return is_indented and " return " in node.text
    return isinstance(node, ast.Return)
