// A chapter's first page.
import { shown } from "./blocks";
import { type Chapter, content, word } from "./content";
import { element } from "./dom";
import { Editor } from "./editor";
import { heading, resetButtons, type View } from "./exercise";
import { refresh } from "./progress";
import { after } from "./routes";
import { isChanged } from "./work";

export function introductionView(chapter: Chapter, signal: AbortSignal): View {
  const editor = new Editor(chapter.id, word("top"), refresh, signal);
  const tools = element("div", { class: "tools" }, ...resetButtons(chapter.id, editor, signal));
  const top = element("details", { class: "panel" }, element("summary", {}, word("top")), editor.view.dom, tools);
  top.open = isChanged(chapter.id);
  const first = after(chapter.id) ?? chapter.items[0];
  const begin = element("a", { id: "next", class: "button primary", href: `#${first?.id}` }, word("begin"));
  const about = [heading(chapter, word("introduction")), ...shown(chapter.about), element("p", {}, begin)];
  const isFirst = chapter === content.chapters[0];
  const welcome =
    isFirst && element("section", { id: "welcome" }, element("h2", {}, word("welcome")), ...shown(content.welcome));
  return { children: [element("article", { class: "task alone" }, welcome, ...about, top)], editor };
}
