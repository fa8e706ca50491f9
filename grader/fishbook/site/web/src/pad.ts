// A square to draw in, with a mouse, a finger or a pen. Python makes an image of its strokes.
import { word } from "./content";
import { element, fill, svg } from "./dom";

const SIDE = 280;

export type Stroke = [x: number, y: number][];

export class Pad {
  strokes: Stroke[] = [];
  private readonly ink = svg("svg", { viewBox: `0 0 ${SIDE} ${SIDE}` });
  private readonly invitation = element("p", {}, word("drawHere"));
  readonly element = element("div", { id: "pad", role: "img", "aria-label": word("drawHere") });
  private pen?: { id: number; stroke: Stroke; line: SVGElement }; // while it is down

  constructor(private readonly onChange: () => void) {
    fill(this.element, this.invitation, this.ink);
    this.element.onpointerdown = (event) => this.putDown(event);
    this.element.onpointermove = (event) => this.move(event);
    this.element.onlostpointercapture = ({ pointerId }) => {
      if (pointerId === this.pen?.id) this.pen = undefined;
    };
    this.element.oncontextmenu = (event) => this.pen && event.preventDefault(); // a finger that rests would open it
  }

  clear(): void {
    this.strokes = [];
    this.pen = undefined;
    this.invitation.hidden = false;
    fill(this.ink);
  }

  private putDown(event: PointerEvent): void {
    if (event.button !== 0 || this.pen) return; // a second finger, or a resting hand, leaves no ink
    event.preventDefault();
    this.element.setPointerCapture(event.pointerId);
    this.pen = { id: event.pointerId, stroke: [], line: svg("polyline") };
    this.strokes.push(this.pen.stroke);
    this.ink.append(this.pen.line);
    this.invitation.hidden = true;
    this.move(event);
  }

  private move(event: PointerEvent): void {
    if (event.pointerId !== this.pen?.id) return;
    const { stroke, line } = this.pen;
    const { left, top, width, height } = this.ink.getBoundingClientRect();
    const inside = (share: number) => Math.round(Math.min(Math.max(share, 0), 1) * SIDE);
    for (const { clientX, clientY } of [...(event.getCoalescedEvents?.() ?? []), event]) {
      const [x, y] = [inside((clientX - left) / width), inside((clientY - top) / height)];
      if (String([x, y]) !== String(stroke.at(-1))) stroke.push([x, y]);
    }
    line.setAttribute("points", [stroke[0], ...stroke].join(" ")); // twice, so that a tap leaves a dot
    this.onChange();
  }
}
