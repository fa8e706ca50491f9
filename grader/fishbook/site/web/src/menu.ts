// The list of chapters with the progress, and the settings below it. On a narrow screen it is a drawer.
import { type Chapter, content, type Item, items, language, site, word } from "./content";
import { button, choice, element, fill } from "./dom";
import { isKeptForOffline } from "./offline";
import * as progress from "./progress";
import { type Route, routesOf } from "./routes";
import * as storage from "./storage";
import { transferButtons } from "./transfer";

export class Menu {
  private readonly list = element("nav", { "aria-label": word("menu") });
  private readonly offline = element("p", { id: "offline", class: "soft" });
  readonly kept = element("p", { class: "soft" }, word("kept"));
  readonly element = element("aside", { id: "menu", popover: "" });
  readonly bar: HTMLElement;
  private readonly updates: (() => void)[] = [];

  constructor(signal: AbortSignal) {
    const close = () => this.element.hidePopover();
    const themes = { system: word("system"), light: word("light"), dark: word("dark") };
    const footer = element(
      "footer",
      {},
      ...transferButtons(close),
      choice(word("theme"), themes, storage.read("theme") ?? "system", (name) => storage.write("theme", name), "theme"),
      this.kept,
      this.offline,
      element("a", { class: "soft", href: site.credits, target: "_blank" }, word("credits")),
    );
    fill(this.list, ...content.chapters.map((chapter) => this.chapter(chapter)));
    this.list.onclick = ({ target }) => (target as Element).closest("a") && close();
    const languages = choice(
      word("language"),
      site.languages,
      language,
      (code) => storage.write("language", code),
      "language",
    );
    const top = element("header", {}, title(), languages, button(word("close"), close, { class: "quiet narrow" }));
    const due = content.due.map((line) => element("p", { class: "soft" }, line));
    fill(this.element, top, ...due, this.total(), this.list, footer);
    const opener = element("button", { id: "open-menu", popovertarget: "menu" }, word("menu"));
    this.bar = element("header", { id: "bar", class: "narrow" }, title(), this.count(items()), opener);
    const update = () => this.updates.forEach((one) => void one());
    update();
    progress.onChange(update, signal);
    void isKeptForOffline.then(() => fill(this.offline, word("offline")));
  }

  pointTo(route: Route): void {
    for (const link of this.list.querySelectorAll("a")) {
      link.ariaCurrent = link.dataset.id === route.id ? "page" : null;
      if (link.ariaCurrent) link.closest("details")?.setAttribute("open", "");
    }
    this.list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  private chapter(chapter: Chapter): HTMLElement {
    const number = element("span", { class: "count" }, String(chapter.number ?? ""));
    const summary = element("summary", {}, number, element("span", {}, chapter.title), this.count(chapter.items));
    const rows = routesOf(chapter).map((route) => element("li", {}, this.row(route)));
    return element("details", { name: "chapter" }, summary, element("ul", {}, ...rows));
  }

  private row({ id, name, item }: Route): HTMLElement {
    const mark = element("span", { class: "mark" });
    const label = item?.lacks ? word("installedOnly") : item?.isExtra && word("extra");
    if (item && !item.lacks) {
      mark.role = "img";
      this.updates.push(() => {
        mark.className = `mark ${progress.statusOf(item)}`;
        mark.ariaLabel = content.labels[progress.statusOf(item)];
      });
    }
    const text = element(item ? "code" : "span", {}, name);
    return element("a", { href: `#${id}`, "data-id": id }, mark, text, label && element("small", {}, label));
  }

  private count(some: Item[]): HTMLElement {
    const count = element("span", { class: "count" });
    this.updates.push(() => {
      const { passed, all } = tally(some);
      fill(count, all > 0 && `${passed}/${all}`);
      count.classList.toggle("done", passed === all);
    });
    return count;
  }

  private total(): HTMLElement {
    const bar = element("progress", { "aria-label": content.labels.passed });
    const praise = element("p", { class: "done" }, content.allPass);
    this.updates.push(() => {
      const { passed, all } = tally(items());
      Object.assign(bar, { max: all || 1, value: passed });
      praise.hidden = !all || passed < all;
    });
    return element("div", { id: "total" }, bar, this.count(items()), praise);
  }
}

function tally(some: Item[]): { passed: number; all: number } {
  const counted = some.filter(progress.counts);
  return { passed: counted.filter((item) => progress.statusOf(item) === "passed").length, all: counted.length };
}

function title(): HTMLElement {
  return element("strong", { class: "title" }, content.title || "fishbook");
}
