// The editor of one part. Every keystroke is kept, and it follows what another tab writes.
import { defaultKeymap, history, historyField, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  codeFolding,
  foldEffect,
  foldedRanges,
  foldKeymap,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Annotation, EditorSelection, EditorState, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { content, word } from "./content";
import { element } from "./dom";
import * as work from "./work";

const FROM_STORAGE = Annotation.define<true>();
const STUB = /raise NotImplementedError.*/;
const FIELDS = { history: historyField };
const closed = new Map<string, { doc: string }>(); // so that undo reaches back past a visit to another exercise

const setMarks = StateEffect.define<number[]>();
const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, { effects, changes, state }) {
    const lines = effects.find((effect) => effect.is(setMarks))?.value as number[] | undefined;
    if (!lines) return old.map(changes);
    const starts = lines.filter((line) => line <= state.doc.lines).map((line) => state.doc.line(line).from);
    return Decoration.set(
      [...new Set(starts)].map((at) => Decoration.line({ class: "at-fault" }).range(at)),
      true,
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** A long line goes on below its own start. At the left edge, it would look like less deeply indented code. */
const hangingIndent = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const lines = Array.from({ length: doc.lines }, (_, at) => doc.line(at + 1));
  const hanging = (text: string) =>
    Decoration.line({ attributes: { style: `--hang: ${text.search(/[^ ]|$/) + 2}ch` } });
  return Decoration.set(lines.map(({ text, from }) => hanging(text).range(from)));
});

/** So that typing replaces it, as it does when the keyboard leads there. */
const clickSelectsStub = EditorState.transactionFilter.of((change) => {
  const { main } = change.newSelection;
  if (!change.isUserEvent("select.pointer") || !main.empty) return change;
  const line = change.newDoc.lineAt(main.head);
  const stub = STUB.exec(line.text);
  return stub ? [change, { selection: { anchor: line.from + stub.index, head: line.to } }] : change;
});

/** One Backspace too many would take the quotes off a docstring that cannot be seen. */
const foldsStopDeleting = EditorState.transactionFilter.of((change) => {
  const { selection, doc } = change.startState;
  if (!change.isUserEvent("delete") || !selection.main.empty) return change;
  let isSafe = true;
  foldedRanges(change.startState).between(0, doc.length, (from, to) => {
    change.changes.iterChangedRanges((start, end) => {
      isSafe &&= end <= from - 3 || start >= to + 3;
    });
  });
  return isSafe ? change : [];
});

export class Editor {
  readonly view: EditorView;
  private isSaving = false;

  constructor(
    private readonly id: string,
    label: string,
    run: () => void,
    signal: AbortSignal,
  ) {
    const runNow = () => {
      run();
      return true;
    };
    const extensions = [
      keymap.of(["Mod-Enter", "Ctrl-Enter", "Mod-s"].map((key) => ({ key, run: runNow }))),
      keymap.of([indentWithTab, ...defaultKeymap, ...historyKeymap, ...foldKeymap]),
      lineNumbers({ formatNumber: (line) => String(line + linesAbove(id)) }),
      history(),
      pythonLanguage,
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      highlightSpecialChars(),
      syntaxHighlighting(classHighlighter),
      codeFolding({ placeholderDOM: (_, unfold) => foldedDocstring(unfold) }),
      marks,
      EditorView.lineWrapping,
      hangingIndent,
      clickSelectsStub,
      foldsStopDeleting,
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, transactions, startState }) => {
        if (docChanged && !transactions.some((one) => one.annotation(FROM_STORAGE))) this.save(startState);
      }),
    ];
    const doc = work.textOf(id);
    const earlier = closed.get(id);
    const state =
      earlier?.doc === doc
        ? EditorState.fromJSON(earlier, { extensions }, FIELDS)
        : EditorState.create({ doc, extensions, selection: placeToWrite(doc) });
    this.view = new EditorView({ state });
    this.foldDocstrings();
    work.onChange(id, () => this.follow(), signal);
    for (const event of ["focus", "pageshow"]) addEventListener(event, () => this.follow(), { signal });
    signal.addEventListener("abort", () => {
      closed.set(id, this.view.state.toJSON(FIELDS));
      this.view.destroy();
    });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  mark(lines: number[]): void {
    this.view.dispatch({ effects: setMarks.of(lines) });
  }

  goTo(line: number): void {
    const { doc } = this.view.state;
    this.view.dispatch({ selection: { anchor: doc.line(Math.min(line, doc.lines)).to }, scrollIntoView: true });
    this.view.focus();
  }

  private save(before: EditorState): void {
    this.isSaving = true;
    // A tab that was asleep has not heard what another wrote. That is set aside, and not written over.
    if (work.textOf(this.id) === before.doc.toString()) work.save(this.id, this.text);
    else work.replace(this.id, this.text);
    this.isSaving = false;
  }

  private follow(): void {
    const text = work.textOf(this.id);
    if (this.isSaving || text === this.text) return;
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: text },
      selection: placeToWrite(text),
      effects: setMarks.of([]),
      annotations: FROM_STORAGE.of(true),
    });
    this.foldDocstrings();
  }

  private foldDocstrings(): void {
    this.view.dispatch({ effects: docstringsIn(this.text, this.id).map((range) => foldEffect.of(range)) });
  }
}

/** What stands between the quotes of those docstrings that the page shows beside the editor. */
function docstringsIn(text: string, id: string): { from: number; to: number }[] {
  const found: { from: number; to: number }[] = [];
  const name = id.split(".")[1];
  pythonLanguage.parser.parse(text).iterate({
    enter({ node, from, to }) {
      const own = node.parent?.name === "Script" && node.name.endsWith("Definition") && node.getChild("VariableName");
      if (own && text.slice(own.from, own.to) !== name) return false;
      const isFirst = node.name === "ExpressionStatement" && (!node.prevSibling || node.prevSibling.name === ":");
      if (isFirst && /^""".+"""$/s.test(text.slice(from, to))) found.push({ from: from + 3, to: to - 3 });
      return true;
    },
  });
  return found;
}

/** So that a line has the number that it has in the downloaded file. See `parts.joined`. */
function linesAbove(id: string): number {
  const ids = Object.keys(content.chapters.find((chapter) => id in chapter.stubs)?.stubs ?? {});
  return ids.slice(0, ids.indexOf(id)).reduce((sum, above) => sum + work.textOf(above).split("\n").length + 2, 0);
}

/** The first stub is selected, so that typing replaces it. */
function placeToWrite(text: string): EditorSelection {
  const stub = STUB.exec(text);
  return stub ? EditorSelection.single(stub.index, stub.index + stub[0].length) : EditorSelection.single(text.length);
}

function foldedDocstring(unfold: (event: Event) => void): HTMLElement {
  const dots = element("span", { class: "cm-foldPlaceholder", title: word("unfold") }, "…");
  dots.onclick = unfold;
  return dots;
}
