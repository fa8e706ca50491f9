// A place to run a few lines of one's own.
import { type Chapter, word } from "./content";
import { button, element, fill } from "./dom";
import { Editor } from "./editor";
import { type Job, type News, python } from "./python";
import * as storage from "./storage";

interface Tried {
  error: string | null;
  line: number | null;
}

export function tryPanel(chapter: Chapter, signal: AbortSignal): HTMLElement {
  let job: Job<Tried> | undefined;
  const editor = new Editor("try", word("tryTitle"), run, signal);
  const output = element("pre", { id: "printed", tabindex: "0" });
  const ending = element("p", { id: "ending", class: "soft", role: "status" });
  const stop = button(word("stop"), () => job?.stop(), { id: "stop", hidden: "" });

  function hear({ waitsFor, printed }: News & { printed?: string }): void {
    if (waitsFor !== undefined) fill(ending, word(waitsFor ?? "running"));
    if (printed) output.append(printed);
    output.scrollTop = output.scrollHeight;
  }

  async function run(): Promise<void> {
    job?.stop();
    fill(output);
    fill(ending, word("running"));
    ending.className = "soft";
    editor.mark([]);
    stop.hidden = false;
    const thisJob = python.start<Tried, { printed: string }>(
      "try_lines",
      { chapter: chapter.id, code: editor.text },
      hear,
    );
    job = thisJob;
    const { error, line } = await thisJob.done.catch((problem: Error) => ({ error: problem.message, line: null }));
    if (job !== thisJob) return;
    stop.hidden = true;
    ending.className = error ? "note" : "soft";
    fill(ending, error ?? (!output.hasChildNodes() && word("nothingPrinted")));
    editor.mark(line ? [line] : []);
  }

  signal.addEventListener("abort", () => job?.stop());
  const panel = element(
    "details",
    { id: "try", class: "panel" },
    element("summary", {}, word("tryTitle")),
    element("p", { class: "soft" }, word("tryAbout")),
    editor.view.dom,
    element("div", { class: "tools" }, button(word("run"), run, { id: "run" }), stop),
    output,
    ending,
  );
  panel.open = storage.read("isTrying") !== null;
  panel.ontoggle = () => storage.write("isTrying", panel.open ? "yes" : null);
  editor.view.contentDOM.addEventListener("focus", () => python.load());
  return panel;
}
