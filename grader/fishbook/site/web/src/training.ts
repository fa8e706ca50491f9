// The last page of a chapter: train the learner's network, and have it read. See site/worker/training.py.
import { note, shown } from "./blocks";
import { type Block, type Chapter, type Run, word } from "./content";
import { type Curves, charts } from "./curve";
import { button, element, fill } from "./dom";
import { heading, type View } from "./exercise";
import { keep, type Network, networks, onArrival } from "./networks";
import * as progress from "./progress";
import { checker, type Job, type News, python, Stopped } from "./python";
import { ReadingPanel } from "./reading";
import { after, trainingRoute } from "./routes";
import { Settings } from "./settings";

const SETTLED = 500; // milliseconds. Opening a workspace changes dozens of verdicts, one after another

interface Told {
  curves: Curves;
  status: string;
  ifStopped: string;
}

interface Outcome {
  blocks: Block[];
  isGood?: boolean;
  curves?: Curves;
  refused?: Record<string, string>; // by the setting's name
  settings?: Record<string, string>;
  network?: { name: string; contents: string } | null;
}

export function trainingView(chapter: Chapter, run: Run, signal: AbortSignal): View {
  const { id, name } = trainingRoute(chapter, run);
  const reading = run.answers && new ReadingPanel(run.answers);
  const toPad = button(word("draw"), () => reading?.element.scrollIntoView(), { id: "to-pad", hidden: "" });
  function use(network: Network): void {
    reading?.use(network);
    toPad.hidden = !reading;
  }
  const panel = new TrainingPanel(chapter.id, run, use, signal);
  panel.tools.append(toPad);
  const next = after(id);
  const onward = next && element("p", {}, element("a", { href: `#${next.id}` }, `${word("next")}: ${next.name}`));
  const task = element("article", { class: "task" }, heading(chapter, name), ...shown(run.about), panel.element);
  return { children: [element("div", { id: "reward" }, task, element("div", {}, reading?.element, onward))] };
}

class TrainingPanel {
  readonly element = element("form", { id: "training" });
  private readonly start = element("button", { id: "train", class: "primary" }, word("train"));
  private readonly status = element("span", { id: "status", class: "soft" });
  readonly tools = element("div", { class: "tools" }, this.start, this.status);
  private readonly waiting = element("div", { id: "waiting", class: "found" });
  private readonly outcome = element("div", { id: "outcome", class: "found", role: "status" });
  private readonly charts = element("div", { id: "charts" });
  private readonly settings: Settings;
  private asking?: Job<Outcome>;
  private job?: Job<Outcome>;
  private hasStarted = false;

  constructor(
    private readonly chapter: string,
    private readonly run: Run,
    private readonly onNetwork: (network: Network) => void,
    signal: AbortSignal,
  ) {
    this.settings = new Settings(run.settings);
    fill(this.element, this.waiting, this.tools, this.settings.element, this.outcome, this.charts);
    this.draw({ steps: Number(this.settings.typed().steps), losses: [], onTraining: [], onTest: [] });
    this.element.onsubmit = (event) => {
      event.preventDefault();
      if (this.job) this.job.stop();
      else void this.train();
    };
    let timer = 0;
    signal.addEventListener("abort", () => {
      clearTimeout(timer);
      this.asking?.drop();
      this.job?.stop();
    });
    progress.onChange(() => {
      clearTimeout(timer);
      timer = setTimeout(() => this.askWhatItWaitsFor(), SETTLED);
    }, signal);
    void this.askWhatItWaitsFor();
    void this.showKept();
    onArrival(chapter, () => void this.showKept(), signal);
  }

  private async askWhatItWaitsFor(): Promise<void> {
    this.asking?.drop();
    const job = checker.start<Outcome>("waiting", { chapter: this.chapter });
    this.asking = job;
    const { blocks } = await job.done.catch(failed);
    if (this.asking !== job) return;
    fill(this.waiting, ...shown(blocks));
    this.start.hidden = !this.job && blocks.some(({ kind }) => kind === "links");
  }

  private async showKept(): Promise<void> {
    const network = (await networks()).find(({ chapter }) => chapter === this.chapter);
    if (!network) return;
    const outcome = await this.handOver(network);
    if (this.hasStarted) return;
    this.show(outcome);
    if (outcome.settings && this.settings.isUsual()) this.settings.put(outcome.settings);
  }

  /** To the quick worker. It is loaded anyway, and goes on reading while the other one trains or is stopped. */
  private handOver(network: Network): Promise<Outcome> {
    const hear = ({ waitsFor }: News) => this.job || fill(this.status, waitsFor && word(waitsFor));
    const job = checker.start<Outcome>("take_network", { name: network.name, contents: network.contents }, hear);
    this.onNetwork(network);
    return job.done.catch(failed);
  }

  private async train(): Promise<void> {
    let told: Partial<Told> = {};
    const hear = (news: News & Partial<Told>) => {
      if (news.waitsFor !== undefined) fill(this.status, word(news.isFetching ? "fetching" : "gettingReady"));
      if (!news.curves) return;
      if (!told.curves) this.putSettingsAway();
      told = news;
      fill(this.status, news.status);
      this.draw(news.curves);
    };
    const earlier = (await networks()).map(({ name }) => name);
    if (this.job) return; // the button was pressed twice
    this.job = python.start("train", { chapter: this.chapter, settings: this.settings.typed(), earlier }, hear);
    this.hasStarted = true;
    this.show({ blocks: [] });
    const outcome = await this.job.done.catch(
      (error: Error): Outcome => ({
        ...failed(error instanceof Stopped && told.ifStopped ? new Error(told.ifStopped) : error),
        curves: told.curves,
      }),
    );
    const network = outcome.network && { chapter: this.chapter, ...outcome.network };
    if (network && !(await keep(network))) outcome.blocks.push(note(word("networkNotKept")));
    this.job = undefined;
    if (!told.curves && !outcome.refused) this.putSettingsAway();
    this.show(outcome);
    if (network) void this.handOver(network);
  }

  /** They would keep the curves out of sight. */
  private putSettingsAway(): void {
    if (this.settings.element.contains(document.activeElement)) this.start.focus();
    this.settings.element.open = false;
  }

  private show({ blocks, isGood = false, curves, refused = {} }: Outcome): void {
    fill(this.start, word(this.job ? "stop" : curves ? "trainAgain" : "train"));
    this.start.classList.toggle("primary", !this.job);
    fill(this.status, this.job && word("gettingReady"));
    fill(this.outcome, ...shown(blocks));
    this.outcome.classList.toggle("trained", isGood);
    this.outcome.ariaBusy = this.job ? "true" : null;
    this.settings.refuse(refused);
    // A run that ended early fills the chart too.
    if (curves) this.draw({ ...curves, steps: curves.losses.at(-1)?.[0] ?? curves.steps });
  }

  private draw(curves: Curves): void {
    fill(this.charts, ...charts(this.run, curves));
  }
}

function failed({ message }: Error): Outcome {
  return { blocks: [note(message)] };
}
