// Show the blocks that Python has made: see site/blocks.py.
import { pythonLanguage } from "@codemirror/lang-python";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import type { Block, Prose } from "./content";
import { element } from "./dom";

export function shown(blocks: Block[]): HTMLElement[] {
  return blocks.map(one);
}

/** One of the page's own labels, or an error's text. */
export function note(text: string, tone = "note"): Block {
  return { kind: "paragraph", text: [text], tone };
}

export function prose(text: Prose): (HTMLElement | string)[] {
  return text.map((piece, at) => (at % 2 ? element("code", {}, piece) : piece));
}

function one(block: Block): HTMLElement {
  switch (block.kind) {
    case "paragraph":
      return element("p", { class: block.tone }, ...prose(block.text));
    case "heading":
      return element("h2", {}, element("code", {}, block.text));
    case "formula":
      // The only HTML that is not made here. KaTeX wrote it when the site was built.
      return Object.assign(element("div", { class: "formula" }), { innerHTML: block.html });
    case "code":
      if (!block.isPython) return element("pre", {}, block.text);
      return element("pre", {}, ...block.text.split("\n").map((line) => element("div", {}, ...highlighted(line))));
    case "table": {
      const rows = block.rows.map((row) => element("tr", {}, ...row.map((cell) => element("td", {}, ...prose(cell)))));
      return element("div", { class: "table" }, element("table", {}, ...rows));
    }
    case "line": {
      const inside = [element("b", {}, block.name), element("code", {}, ...highlighted(block.text))];
      if (!block.at) return element("p", { class: "line" }, ...inside);
      return element("a", { class: "line", href: `#${block.at.part}:${block.at.line}` }, ...inside);
    }
    case "columns":
      return element(
        "div",
        { class: "columns" },
        ...block.columns.map(({ title, text }) =>
          element("div", {}, element("span", { class: "soft" }, title), element("pre", {}, text)),
        ),
      );
    case "links":
      return element("p", { class: "links" }, ...block.ids.map((id) => element("a", { href: `#${id}` }, id)));
    case "closed":
      return element("details", {}, element("summary", {}, block.summary), ...shown(block.blocks));
  }
}

function highlighted(code: string): (HTMLElement | string)[] {
  const pieces: (HTMLElement | string)[] = [];
  const put = (text: string, classes: string) =>
    pieces.push(classes ? element("span", { class: classes }, text) : text);
  highlightCode(code, pythonLanguage.parser.parse(code), classHighlighter, put, () => pieces.push("\n"));
  return pieces;
}
