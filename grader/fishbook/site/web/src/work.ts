// The learner's code, part by part. Only a changed part is kept, so the others follow the language and the version.
import { stubOf } from "./content";
import * as storage from "./storage";

const TEXT = "text/";
const EARLIER = "earlier/"; // a list for each part, the latest last

export function textOf(id: string): string {
  return storage.read(TEXT + id) ?? stubOf(id);
}

export function isChanged(id: string): boolean {
  return storage.read(TEXT + id) !== null;
}

export function save(id: string, text: string): void {
  storage.write(TEXT + id, text === stubOf(id) ? null : text);
}

/** As `save`, and what it replaces can be brought back. */
export function replace(id: string, text: string): void {
  if (isChanged(id) && textOf(id) !== text) setAside(id, textOf(id));
  save(id, text);
}

/** As `replace`. Returns the way back, which sets aside only what has been written since. */
export function replaceForNow(id: string, text: string): () => void {
  const [before, earlierBefore] = [storage.read(TEXT + id), earlier(id)];
  replace(id, text);
  return () => {
    const since = [...earlier(id), ...(isChanged(id) ? [textOf(id)] : [])];
    setEarlier(id, [...earlierBefore, ...since.filter((other) => other !== text && other !== before)]);
    storage.write(TEXT + id, before);
  };
}

/** They become the oldest. Returns the way back. */
export function addEarlier(id: string, texts: string[]): () => void {
  setEarlier(id, [...texts, ...earlier(id)]);
  return () =>
    setEarlier(
      id,
      earlier(id).filter((text) => !texts.includes(text)),
    );
}

export function setAside(id: string, text: string): void {
  setEarlier(id, [...earlier(id).filter((other) => other !== text), text]);
}

/** The latest earlier text comes back, and the present one becomes the oldest. So pressing again goes round them all. */
export function bringBack(id: string): void {
  const all = isChanged(id) ? [textOf(id), ...earlier(id)] : earlier(id);
  setEarlier(id, all);
  save(id, all.pop() ?? textOf(id));
  setEarlier(id, all);
}

export function earlier(id: string): string[] {
  return JSON.parse(storage.read(EARLIER + id) ?? "[]");
}

function setEarlier(id: string, texts: string[]): void {
  storage.write(EARLIER + id, texts.length ? JSON.stringify([...new Set(texts)]) : null);
}

/** All that Python is given with each job. */
export function texts(): Record<string, string> {
  const all = Object.fromEntries(storage.keysAfter(TEXT).map((id) => [id, textOf(id)]));
  for (const id of storage.keysAfter(EARLIER)) {
    for (const [at, text] of earlier(id).entries()) all[`${EARLIER}${id}/${at + 1}`] = text;
  }
  return all;
}

export function isAtRisk(): boolean {
  return storage.isRefused(TEXT, EARLIER);
}

export function onChange(id: string, listen: () => void, signal: AbortSignal): void {
  storage.onChange((key) => (key === TEXT + id || key === EARLIER + id) && listen(), signal);
}

export function onAnyChange(listen: () => void, signal?: AbortSignal): void {
  storage.onChange((key) => key.startsWith(TEXT) && listen(), signal);
}

/** A short text that changes when these parts do. It is their FNV-1a hash. */
export function fingerprint(...ids: string[]): string {
  let hash = 0x811c9dc5;
  for (const character of ids.map(textOf).join("\0"))
    hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x1000193);
  return hash.toString(36);
}
