// The curves of a run: see site/worker/curve.py. Each line has a dash and a mark of its own, besides its colour.
import { type Run, word } from "./content";
import { element, fill, svg } from "./dom";

const [WIDTH, HEIGHT] = [400, 170];
const [LEFT, RIGHT, TOP, BOTTOM] = [50, 380, 8, 132]; // of the area that the lines lie in

type Point = [step: number, value: number];

export interface Curves {
  steps: number;
  losses: Point[];
  onTraining: Point[];
  onTest: Point[];
}

interface Line {
  kind: "loss" | "training" | "test";
  points: Point[];
  name?: string;
}

export function charts(run: Run, { steps, losses, onTraining, onTest }: Curves): HTMLElement[] {
  const highest = Math.max(...losses.map(([, loss]) => loss), 0) || 2;
  const accuracies: Line[] = [
    { kind: "training", points: onTraining, name: run.curveNames[0] },
    { kind: "test", points: onTest, name: run.curveNames[1] },
  ];
  return [
    chart(word("lossTitle"), word("loss"), steps, highest * 1.05, [{ kind: "loss", points: losses }]),
    chart(run.accuracyTitle, word("shareRight"), steps, 100, accuracies),
  ];
}

function chart(title: string, unit: string, steps: number, highest: number, lines: Line[]): HTMLElement {
  const x = (step: number) => LEFT + (step / steps) * (RIGHT - LEFT);
  const y = (value: number) => BOTTOM - (value / highest) * (BOTTOM - TOP);
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    ...ticks(highest).flatMap((value) => [
      svg("path", { class: "grid", d: `M${LEFT} ${y(value)}H${RIGHT}` }),
      svg("text", { class: "end", x: LEFT - 6, y: y(value) + 4 }, label(value)),
    ]),
    ...ticks(steps).map((step) => step % 1 === 0 && svg("text", { x: x(step), y: BOTTOM + 17 }, label(step))),
    svg("text", { x: (LEFT + RIGHT) / 2, y: HEIGHT - 4 }, word("step")),
    svg("text", { transform: `translate(12 ${(TOP + BOTTOM) / 2}) rotate(-90)` }, unit),
    ...lines.map(({ kind, points }) => drawn({ kind, points: points.map(([step, value]) => [x(step), y(value)]) })),
  );
  const legend = element("div", { class: "legend soft" });
  fill(legend, ...lines.map((line) => line.name && key(line)));
  return element("figure", { class: "chart" }, element("figcaption", {}, title), drawing, legend);
}

function drawn({ kind, points }: Line, marked = kind === "loss" ? points.slice(-1) : sparse(points)): SVGElement {
  const marks = marked.map(([x, y]) =>
    kind === "test"
      ? svg("rect", { x: x - 2.5, y: y - 2.5, width: 5, height: 5 })
      : svg("circle", { cx: x, cy: y, r: 2.8 }),
  );
  return svg("g", { class: kind }, svg("polyline", { points: points.join(" ") }), ...marks);
}

/** Too many marks would hide their line. */
function sparse(points: Point[]): Point[] {
  return points.filter((_, at) => at % Math.ceil(points.length / 12) === 0 || at === points.length - 1);
}

function key({ kind, points, name }: Line): HTMLElement {
  const ends: Point[] = [0, 30].map((x) => [x, 5]);
  const sample = svg("svg", { viewBox: "0 0 30 10", "aria-hidden": "true" }, drawn({ kind, points: ends }, [[15, 5]]));
  const last = points.at(-1);
  return element("span", {}, sample, name, last && element("b", {}, `${last[1].toFixed(1)}%`));
}

/** Round numbers from 0, at most six. */
function ticks(highest: number): number[] {
  const power = 10 ** Math.floor(Math.log10(highest / 5));
  const gap = [1, 2, 5, 10].map((times) => times * power).find((one) => one >= highest / 5) ?? highest;
  return [0, 1, 2, 3, 4, 5].map((count) => count * gap).filter((value) => value <= highest);
}

function label(value: number): string {
  return value >= 1e5 ? value.toExponential(1).replace(/\.0|\+/g, "") : value.toLocaleString("en");
}
