// A place to run a few lines of one's own.
import { shown } from "./blocks";
import { type Block, type Chapter, word } from "./content";
import { button, element, fill } from "./dom";
import { Editor } from "./editor";
import { type Job, type News, python, Stopped } from "./python";
import * as storage from "./storage";

interface Tried {
  blocks: Block[]; // of an error
  line: number | null;
}

export function tryPanel(chapter: Chapter, signal: AbortSignal): HTMLElement {
  let job: Job<Tried> | undefined;
  const editor = new Editor("try", word("tryTitle"), run, signal);
  const output = element("pre", { id: "printed", tabindex: "0" });
  const ending = element("div", { id: "ending", role: "status" });
  const start = button(word("run"), run, { id: "run" });
  const stop = button(word("stop"), () => job?.stop(), { id: "stop", hidden: "" });

  function say(words: string, tone = "soft"): void {
    fill(ending, element("p", { class: tone }, words));
  }

  function hear({ waitsFor, printed }: News & { printed?: string }): void {
    if (waitsFor !== undefined) say(word(waitsFor ?? "running"));
    if (printed) output.append(printed);
    output.scrollTop = output.scrollHeight;
  }

  async function run(): Promise<void> {
    job?.stop();
    fill(output);
    say(word("running"));
    editor.mark([]);
    stop.hidden = false;
    const code = editor.text;
    const thisJob = python.start<Tried, { printed: string }>("try_lines", { chapter: chapter.id, code }, hear);
    job = thisJob;
    const tried = await thisJob.done.catch((problem: Error) => problem);
    if (job !== thisJob) return;
    if (document.activeElement === stop) start.focus();
    stop.hidden = true;
    if (tried instanceof Error) say(tried.message, tried instanceof Stopped ? "soft" : "note");
    else if (tried.blocks.length || output.hasChildNodes()) fill(ending, ...shown(tried.blocks));
    else say(word("nothingPrinted"));
    if ("line" in tried && tried.line && editor.text === code) editor.mark([tried.line]);
  }

  signal.addEventListener("abort", () => job?.stop());
  const panel = element(
    "details",
    { id: "try", class: "panel" },
    element("summary", {}, word("tryTitle")),
    element("p", { class: "soft" }, word("tryAbout")),
    editor.view.dom,
    element("div", { class: "tools" }, start, stop),
    output,
    ending,
  );
  panel.open = storage.read("isTrying") !== null;
  panel.ontoggle = () => storage.write("isTrying", panel.open ? "yes" : null);
  editor.view.contentDOM.addEventListener("focus", () => python.load());
  return panel;
}
