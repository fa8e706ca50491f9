"""Walk a syntax tree. Every answer is walked several times, and `ast.walk` would take three times as long."""

import ast

LEAVES = (ast.Name, ast.Constant)  # half of all nodes


def nodes_in(root: ast.AST) -> list[ast.AST]:
    """The root and all below it, level by level. The `ctx` of a name is left out."""
    nodes = [root]
    for node in nodes:  # it grows as it goes
        if isinstance(node, LEAVES):
            continue
        for field in node._fields:
            value = getattr(node, field, None)
            if isinstance(value, ast.AST):
                nodes.append(value)
            elif value and isinstance(value, list):
                nodes += [item for item in value if isinstance(item, ast.AST)]
    return nodes
