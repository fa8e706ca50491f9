// What the build has written for the page: see site/build/content.py and assembling.py.
import type { Setup } from "./messages";

export type Status = "todo" | "passed" | "failed" | "missing";
export type Prose = string[]; // text and code in turn

export interface PartLine {
  part: string;
  line: number;
}

export type Block =
  | { kind: "paragraph"; text: Prose; tone: string }
  | { kind: "heading"; text: string }
  | { kind: "formula"; html: string }
  | { kind: "code"; text: string; isPython: boolean }
  | { kind: "table"; rows: Prose[][] }
  | { kind: "line"; name: string; text: string; at: PartLine | null }
  | { kind: "columns"; columns: { title: string; text: string }[] }
  | { kind: "links"; ids: string[] }
  | { kind: "closed"; summary: string; blocks: Block[] };

export interface Item {
  id: string;
  name: string;
  section: string;
  isExtra: boolean;
  isEndToEnd: boolean;
  lacks: Block[] | null; // why it cannot be done in a browser
  about: Block[];
  hints: { title: string; blocks: Block[] }[];
}

export interface Setting {
  name: string;
  usual: string;
  help: string;
  choices: string[];
}

export interface Run {
  about: Block[];
  settings: Setting[];
  accuracyTitle: string;
  curveNames: string[];
  answers: string[] | null; // if it can read a drawing
}

export interface Chapter {
  id: string;
  number: number | null; // in the book
  title: string;
  about: Block[];
  stubs: Record<string, string>; // each part's, in the file's order
  items: Item[];
  run: Run | null;
}

export interface Content {
  tag: string;
  typeRules: string;
  title: string;
  due: string[];
  words: Record<string, string>;
  labels: Record<Status, string>;
  howToBegin: Block;
  welcome: Block[];
  allPass: string;
  mostUploaded: number; // bytes
  chapters: Chapter[];
}

interface Site {
  language: string | null;
  languages: Record<string, string>;
  pages: Record<string, string>;
  worker: string;
  credits: string;
  python: Setup;
}

export const site: Site = JSON.parse(document.getElementById("site")?.textContent ?? "");
export let language = "en";
export let content: Content;

export async function contentIn(code: string): Promise<Content> {
  const { body } = await fetch(site.pages[code] ?? "");
  return new Response(body?.pipeThrough(new DecompressionStream("gzip"))).json();
}

export function speak(code: string, itsContent: Content): void {
  language = code;
  content = itsContent;
}

export function word(name: string): string {
  return content.words[name] ?? name;
}

export function items(): Item[] {
  return content.chapters.flatMap((chapter) => chapter.items);
}

/** Empty for what is no part of a chapter's file. */
export function stubOf(id: string): string {
  return content.chapters.find((chapter) => id in chapter.stubs)?.stubs[id] ?? "";
}
