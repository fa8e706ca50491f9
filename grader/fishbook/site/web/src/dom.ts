// Make elements. A string always becomes a text node, so nothing that a learner writes can become HTML.

export type Child = Node | string | false | null | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Record<string, string | number> = {}, ...children: Child[]): SVGElement {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled<Made extends Element>(made: Made, attributes: object, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  fill(made, ...children);
  return made;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function button(label: string, press: () => void, attributes: Record<string, string> = {}): HTMLButtonElement {
  const made = element("button", { type: "button", ...attributes }, label);
  made.onclick = press;
  return made;
}

export function choice(
  label: string,
  options: Record<string, string>,
  chosen: string,
  choose: (value: string) => void,
  id: string,
): HTMLElement {
  const select = element("select", { id }, ...Object.entries(options).map(([value, text]) => new Option(text, value)));
  select.value = chosen;
  select.onchange = () => choose(select.value);
  return element("label", {}, element("span", {}, label), select);
}
