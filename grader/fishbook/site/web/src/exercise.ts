// The page of an item: what it asks on one side, and the editor, the verdict and the hints on the other.
import { shown } from "./blocks";
import { type Chapter, type Item, stubOf, word } from "./content";
import { button, type Child, element, fill } from "./dom";
import { Editor } from "./editor";
import * as progress from "./progress";
import { checker } from "./python";
import { tryPanel } from "./trying";
import { nextLink, VerdictPanel } from "./verdict";
import * as work from "./work";

const hintsShown = new Map<string, number>();

export interface View {
  children: Child[];
  editor?: Editor;
}

export function heading(chapter: Chapter, title: string, ...labels: (string | false)[]): HTMLElement {
  const chips = labels.map((label) => label && element("span", { class: "chip" }, label));
  return element(
    "header",
    { class: "heading" },
    element("p", { class: "soft" }, `${chapter.id} · ${chapter.title}`),
    element("h1", { tabindex: "-1" }, title),
    ...chips,
  );
}

export function itemView(chapter: Chapter, item: Item, signal: AbortSignal): View {
  const task = element(
    "article",
    { class: "task" },
    heading(chapter, item.name, item.section, item.isExtra && word("extra")),
    ...shown(item.about),
    item.isExtra && element("p", { class: "soft" }, word("isExtra")),
  );
  const side = element("div", { class: "side" });
  if (item.lacks) {
    fill(side, ...shown(item.lacks), nextLink(item.id));
    return { children: [task, side] };
  }
  const verdict = new VerdictPanel(item, signal);
  const hints = hintPanel(item);
  if (item.isEndToEnd) {
    const again = button(word("check"), () => verdict.check(), { id: "check", class: "primary" });
    fill(
      side,
      element("div", { class: "tools" }, again, hints.button),
      verdict.element,
      hints.element,
      tryPanel(chapter, signal),
    );
    void verdict.check();
    return { children: [task, side] };
  }

  async function check(): Promise<void> {
    const checked = editor.text;
    const found = await verdict.check();
    if (!found) return;
    if (editor.text !== checked) verdict.outdate();
    else editor.mark(found.marks.filter(({ part }) => part === item.id).map(({ line }) => line));
  }
  async function checkAndShow(): Promise<void> {
    await check();
    verdict.element.scrollIntoView({ block: "nearest" });
  }
  const editor = new Editor(item.id, word("editor"), checkAndShow, signal);
  const checkButton = button(word("check"), checkAndShow, { id: "check", class: "primary" });
  fill(
    side,
    editor.view.dom,
    element("p", { class: "keys soft" }, word("keys")),
    element("div", { class: "tools" }, checkButton, hints.button, ...resetButtons(item.id, editor, signal)),
    verdict.element,
    hints.element,
    tryPanel(chapter, signal),
  );
  work.onChange(item.id, () => (work.isChanged(item.id) ? verdict.outdate() : verdict.begin()), signal);
  if (!work.isChanged(item.id)) verdict.begin();
  else if (progress.isSlow(item)) verdict.holdBack();
  else void check();
  // Its status may be settled elsewhere: by another tab, or once a workspace has been opened.
  progress.onChange(() => verdict.isBehind() && void check(), signal);
  const warming = checker.start("warm_up", { item: item.id }, undefined, true);
  warming.done.catch(() => {});
  signal.addEventListener("abort", warming.drop);
  return { children: [task, side], editor };
}

export function resetButtons(id: string, editor: Editor, signal: AbortSignal): HTMLElement[] {
  const andEdit = (change: () => void) => () => {
    change();
    editor.view.focus();
  };
  const undo = button(
    word("undoReset"),
    andEdit(() => work.bringBack(id)),
    { id: "undo-reset", class: "quiet" },
  );
  const reset = button(
    word("reset"),
    andEdit(() => work.replace(id, stubOf(id))),
    { id: "reset", class: "quiet" },
  );
  function update(): void {
    reset.hidden = !work.isChanged(id);
    undo.hidden = work.earlier(id).every((text) => text === work.textOf(id));
  }
  update();
  work.onChange(id, update, signal);
  return [element("span", { class: "gap" }), undo, reset];
}

function hintPanel(item: Item): { button: HTMLElement; element: HTMLElement } {
  const list = element("section", { id: "hints", "aria-live": "polite" });
  const count = () => hintsShown.get(item.id) ?? 0;
  const more = button("", step, { id: "hint" });
  more.hidden = !item.hints.length;
  function update(): void {
    if (!count()) fill(list);
    for (const hint of item.hints.slice(list.children.length, count())) {
      list.append(element("div", {}, element("h2", {}, hint.title), ...shown(hint.blocks)));
    }
    more.textContent = word(count() === item.hints.length ? "hideHints" : count() ? "nextHint" : "hint");
  }
  function step(): void {
    hintsShown.set(item.id, (count() + 1) % (item.hints.length + 1));
    update();
    list.lastElementChild?.scrollIntoView({ block: "nearest" });
  }
  update();
  return { button: more, element: list };
}
