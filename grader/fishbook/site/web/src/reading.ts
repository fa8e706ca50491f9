// The pad, and what the trained network makes of it: see site/worker/reading.py.
import { note, shown } from "./blocks";
import { type Block, word } from "./content";
import { button, element, fill } from "./dom";
import type { Network } from "./networks";
import { Pad } from "./pad";
import { checker, type News } from "./python";

interface Reading {
  blocks: Block[];
  lacksNetwork?: true;
  image?: number[][]; // from 0 for black to 255 for white
  probabilities?: number[];
  best?: number;
}

export class ReadingPanel {
  readonly element = element("section", { id: "reading" });
  private readonly pad = new Pad(() => this.want(null));
  private readonly seen = element("canvas", { id: "seen", role: "img", "aria-label": word("seen") });
  private readonly answer = element("strong", { id: "answer", "aria-hidden": "true" });
  private readonly bars: { row: HTMLElement; percent: HTMLElement }[];
  private readonly told = element("div", { id: "told", class: "found", role: "status" });
  private network?: Network;
  private examples = 0;
  private example: number | null = null; // the one that is shown in place of a drawing
  private isOutdated = false;
  private isBusy = false;

  constructor(private readonly answers: string[]) {
    this.bars = answers.map((answer) => {
      const percent = element("small");
      return { percent, row: element("li", {}, element("b", {}, answer), element("i"), percent) };
    });
    const instead = (example: number | null) => {
      this.pad.clear();
      this.want(example);
    };
    const seen = element("figure", {}, this.seen, element("figcaption", { class: "soft" }, word("seen")));
    fill(
      this.element,
      element("h2", {}, word("draw")),
      element("div", { class: "desk" }, this.pad.element, element("div", {}, seen, this.answer)),
      element(
        "div",
        { class: "tools" },
        button(word("clear"), () => instead(null), { id: "clear" }),
        button(word("example"), () => instead(this.examples++), { id: "example" }),
      ),
      element("ol", { id: "bars", "aria-label": word("probabilities") }, ...this.bars.map(({ row }) => row)),
      this.told,
    );
    this.want(null);
  }

  /** Python must have been given it. What is on the pad is read at once. */
  use(network: Network): void {
    this.network = network;
    this.want(this.example);
    // Nobody looks at this reading. It spares the first real one the wait for the learner's code to be loaded.
    checker
      .start("read", { name: network.name, strokes: [[[0, 0]]], example: 0 }, undefined, true)
      .done.catch(() => {});
  }

  private isEmpty(): boolean {
    return this.example === null && !this.pad.strokes.length;
  }

  private want(example: number | null): void {
    this.example = example;
    this.isOutdated = true;
    if (!this.network) this.show({ blocks: [note(word("untrained"), "soft")] });
    else if (this.isEmpty()) this.show({ blocks: [] });
    else if (!this.isBusy) void this.keepUp();
  }

  /** One reading at a time, and only the latest drawing waits for its turn. */
  private async keepUp(): Promise<void> {
    this.isBusy = true;
    this.told.ariaBusy = "true";
    while (this.network && this.isOutdated && !this.isEmpty()) {
      this.isOutdated = false;
      const reading = await this.read(this.network).catch(
        ({ message }: Error): Reading => ({ blocks: [note(message)] }),
      );
      if (!this.isEmpty()) this.show(reading);
    }
    this.isBusy = false;
    this.told.ariaBusy = null;
  }

  private async read({ name, contents }: Network): Promise<Reading> {
    const hear = ({ waitsFor }: News) => waitsFor && fill(this.told, element("p", { class: "soft" }, word(waitsFor)));
    const asked = { name, strokes: [...this.pad.strokes], example: this.example };
    const reading = await checker.start<Reading>("read", asked, hear).done;
    if (!reading.lacksNetwork) return reading;
    await checker.start("take_network", { name, contents }, hear).done;
    return checker.start<Reading>("read", asked, hear).done;
  }

  private show({ blocks, image = [[0]], probabilities = [], best = -1 }: Reading): void {
    fill(this.told, ...shown(blocks));
    fill(this.answer, this.answers[best]);
    for (const [at, { row, percent }] of this.bars.entries()) {
      const share = probabilities[at];
      row.style.setProperty("--share", String(share ?? 0));
      row.classList.toggle("best", at === best);
      fill(percent, share !== undefined && `${Math.round(share * 100)}%`);
    }
    const pixels = new Uint8ClampedArray(image.flat().flatMap((grey) => [grey, grey, grey, 255]));
    const picture = new ImageData(pixels, pixels.length / 4 / image.length);
    Object.assign(this.seen, { width: picture.width, height: picture.height });
    this.seen.getContext("2d")?.putImageData(picture, 0, 0);
  }
}
