"""Keep what a student wrote from running in the feedback page or in the formgrader.

Markdown and HTML are judged by the HTML that nbconvert makes of them. Whatever is not plainly harmless shows as text.
"""

# mypy: disable-error-code="import-untyped, no-untyped-call"

import re
from typing import Any

from nbconvert.filters import strip_files_prefix
from nbconvert.filters.markdown_mistune import InvalidNotebook, IPythonRenderer, MarkdownWithMath
from nbconvert.preprocessors import Preprocessor

_NAMES = """a b blockquote br center code dd del details div dl dt em font h[1-6] hr i img kbd li mark ol p pre s small
    span strong sub summary sup table tbody td tfoot th thead tr u ul"""
_CLASSES = r"[a-z]{1,3}\d?|highlight|anchor-link|language-[\w+-]+|task-list-item|alert[\w -]*|dataframe|(jp-M|m)ermaid"
_WEB = r"https?://"
_ATTRIBUTES = [
    r'(alt|title|id)="[^"<>]*"',
    r"""(align|border|color|colspan|height|rowspan|size|start|width)=(?:"[\w#%]*"|'[\w#%]*'|[\w#%]+)""",
    r'style="( ?(color|text-align|font-weight): ?[\w#]+;?)*"',
    rf'class="({_CLASSES})"',
    rf'href="({_WEB}|mailto:|#)[^"<>]*"',  # not a student's own file: the formgrader would serve it as a live page
    rf'src="(({_WEB}|data:image/)[^"<>]*|[^"<>:&]*)"',
]
_CHECKBOX = r'input class="task-list-item-checkbox" type="checkbox" disabled( checked)?'
_HARMLESS_TAG = rf"/?({'|'.join(_NAMES.split())})( +({'|'.join(_ATTRIBUTES)}))*|{_CHECKBOX}"
OTHER_TAG = re.compile(rf"<(?!({_HARMLESS_TAG}) */?>)")

# What is written as text in a second attempt. Code and formulas are text already.
_CODE_OR_FORMULA = r"```.*?```|`[^`\n]+`|\$\$.+?\$\$|\$[^$\n]+\$"
_OTHER_LINK = rf"(?<!!)\[(?=[^\[\]]*\]\((?!{_WEB}|mailto:|#))"
SUSPECT = re.compile(rf"(?P<kept>{_CODE_OR_FORMULA}|<{_WEB})|{OTHER_TAG.pattern}|{_OTHER_LINK}", re.DOTALL)

INERT_OUTPUTS = ("text/plain", "text/latex", "image/png", "image/jpeg", "image/svg+xml")  # SVG is shown in an <img>


def is_harmless(html: str) -> bool:
    return not OTHER_TAG.search(html) and html.count("<div") == html.count("</div")


def harmless_markdown(source: str, attachments: Any = None) -> str:
    if _renders_harmlessly(source, attachments):
        return source
    escaped = SUSPECT.sub(lambda found: found["kept"] or f"&#{ord(found[0])};", source)
    return escaped if _renders_harmlessly(escaped, attachments) else as_text(source)


def as_text(source: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
    return f"{fence}text\n{source}\n{fence}"


def _renders_harmlessly(source: str, attachments: Any) -> bool:
    markdown = MarkdownWithMath(renderer=IPythonRenderer(escape=False, attachments=attachments))
    try:
        return is_harmless(strip_files_prefix(markdown.render(source)))
    except (InvalidNotebook, StopIteration, RecursionError):  # such as a picture that is missing
        return False


class KeepAsText(Preprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        nb.metadata.pop("widgets", None)
        return super().preprocess(nb, resources)

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        if cell.cell_type == "raw":
            cell.cell_type, cell.source = "markdown", as_text(cell.source)
        elif cell.cell_type == "markdown":
            cell.source = harmless_markdown(cell.source, cell.get("attachments"))
        for output in cell.get("outputs", []):
            if "data" in output:
                output.data, output.metadata = _harmless_forms(output.data), {}
        return cell, resources


def _harmless_forms(data: Any) -> dict[str, str]:
    kept = {kind: data[kind] for kind in INERT_OUTPUTS if kind in data}
    code = data.get("text/html") or data.get("application/javascript")
    if "text/markdown" in data:
        kept["text/markdown"] = harmless_markdown(data["text/markdown"])
    if "text/html" in data and is_harmless(data["text/html"]):
        kept["text/html"] = data["text/html"]
    elif code and kept.get("text/plain", "<IPython").startswith("<IPython"):  # which says nothing of what it holds
        kept["text/plain"] = code
    return kept
