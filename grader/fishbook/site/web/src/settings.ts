// The settings of a run. Python judges what is typed.
import { type Setting, word } from "./content";
import { button, element, fill } from "./dom";

export class Settings {
  readonly element = element("details", { id: "settings" });
  private readonly fields;

  constructor(settings: Setting[]) {
    this.fields = settings.map(({ name, usual, help, choices }) => {
      const attributes = { name, "aria-describedby": `about-${name}` };
      const input = choices.length
        ? element("select", attributes, ...choices.map((choice) => new Option(choice)))
        : element("input", { ...attributes, inputmode: "decimal", autocomplete: "off" });
      input.value = usual;
      const refusal = element("p", { class: "note", hidden: "" });
      const about = element("div", { id: `about-${name}` }, element("p", { class: "soft" }, help), refusal);
      return { name, usual, input, refusal, row: [element("label", {}, element("code", {}, name), input), about] };
    });
    const rows = this.fields.flatMap(({ row }) => row);
    const reset = button(word("useDefaults"), () => this.put({}), { id: "defaults" });
    fill(this.element, element("summary", {}, word("settings")), ...rows, element("div", { class: "tools" }, reset));
  }

  typed(): Record<string, string> {
    return Object.fromEntries(this.fields.map(({ name, input }) => [name, input.value]));
  }

  isUsual(): boolean {
    return this.fields.every(({ input, usual }) => input.value === usual);
  }

  put(values: Record<string, string>): void {
    for (const { name, input, usual } of this.fields) input.value = values[name] ?? usual;
    this.refuse({});
  }

  refuse(reasons: Record<string, string>): void {
    for (const { name, input, refusal } of this.fields) {
      fill(refusal, reasons[name]);
      refusal.hidden = !reasons[name];
      input.ariaInvalid = reasons[name] ? "true" : null;
    }
    const first = this.fields.find(({ name }) => reasons[name]);
    if (first) this.element.open = true;
    first?.input.focus();
  }
}
