// Messages above the page, which stay until they are closed.
import { word } from "./content";
import { button, type Child, element, fill } from "./dom";

export const notice = element("div", { id: "notice", class: "banner", role: "status" });

export function tell(lines: string[], ...buttons: Child[]): void {
  const text = element("div", {}, ...lines.map((line) => element("p", {}, line)));
  fill(notice, text, ...buttons, button(word("close"), hush, { class: "quiet" }));
}

export function hush(): void {
  fill(notice);
}
