// The verdict's panel: what Python is doing, and then what it has found.
import { shown } from "./blocks";
import { content, type Item, word } from "./content";
import { element, fill } from "./dom";
import * as progress from "./progress";
import { type Job, type News, Stopped } from "./python";
import { after } from "./routes";

const QUIET = 250; // milliseconds. A shorter wait needs no word

export class VerdictPanel {
  private readonly wait = element("p", { class: "wait soft", role: "status" });
  private readonly found = element("div", { class: "found", "aria-live": "polite" });
  readonly element = element("section", { id: "verdict" }, this.wait, this.found);
  private job?: Job<progress.Verdict>;

  constructor(
    private readonly item: Item,
    signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () => this.job?.drop());
  }

  begin(): void {
    this.job?.drop();
    this.element.dataset.status = "todo";
    this.element.classList.remove("outdated");
    fill(this.wait);
    fill(this.found, ...shown([content.howToBegin]));
  }

  holdBack(): void {
    fill(this.found, element("p", { class: "soft" }, word("hasHung")));
  }

  /** Does the list know of a verdict on this very code, while the panel shows another or none? */
  isBehind(): boolean {
    const known = progress.statusOf(this.item);
    const isShown = known === this.element.dataset.status && !this.element.classList.contains("outdated");
    return known !== "todo" && !isShown && !this.found.ariaBusy && !progress.isSlow(this.item);
  }

  outdate(): void {
    if (this.element.dataset.status === "todo" || this.element.classList.contains("outdated")) return;
    this.element.classList.add("outdated");
    if (!this.found.ariaBusy && this.found.hasChildNodes()) fill(this.wait, word("outdated"));
  }

  async check(): Promise<progress.Verdict | undefined> {
    this.job?.drop();
    let [words, isQuiet] = [word("checking"), true];
    const hear = ({ waitsFor, share }: News) => {
      if (waitsFor !== undefined) words = word(waitsFor ?? "checking");
      if (share !== undefined) words = `${word("checking")} ${Math.round(share * 100)}%`;
      if (!isQuiet && this.wait.textContent !== words) fill(this.wait, words);
    };
    const timer = setTimeout(() => {
      isQuiet = false;
      this.element.classList.add("outdated");
      hear({});
    }, QUIET);
    const job = progress.check(this.item, hear);
    this.job = job;
    this.found.ariaBusy = "true";
    try {
      const verdict = await job.done;
      this.show(verdict.status, this.heading(verdict), ...shown(verdict.blocks));
      void progress.refresh(this.item);
      return verdict;
    } catch (error) {
      if (!(error instanceof Stopped)) this.show("error", element("p", { class: "note" }, (error as Error).message));
      return undefined;
    } finally {
      clearTimeout(timer);
      if (this.job === job) this.found.ariaBusy = null;
    }
  }

  private show(status: string, ...children: HTMLElement[]): void {
    this.element.dataset.status = status;
    this.element.classList.remove("outdated");
    fill(this.wait);
    fill(this.found, ...children);
  }

  private heading({ status, label, points }: progress.Verdict): HTMLElement {
    return element(
      "header",
      {},
      element("strong", { class: `mark ${status}` }, label),
      points && element("span", { class: "soft" }, points),
      status === "passed" && nextLink(this.item.id),
    );
  }
}

export function nextLink(id: string): HTMLElement | undefined {
  const next = after(id);
  return (
    next && element("a", { id: "next", class: "button primary", href: `#${next.id}` }, `${word("next")} → ${next.name}`)
  );
}
