// The browser's storage. Each value has a key of its own and is read afresh, so two tabs never undo each other's work.

// Several sites may share a host. The number is the format's, and docs/site.md describes it.
export const PREFIX = `fishbook 1 ${new URL(".", location.href).pathname} `;
const refused = new Map<string, string | null>(); // what the browser would not take lasts as long as the page

/** "change" is for a key that this tab or another has written. Its `detail` is the key. */
export const changes = new EventTarget();

function stored(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

export function read(key: string): string | null {
  return refused.has(key) ? (refused.get(key) ?? null) : (stored()?.getItem(PREFIX + key) ?? null);
}

export function write(key: string, value: string | null): void {
  if (value === read(key)) return;
  refused.set(key, value);
  for (const [waiting, itsValue] of refused) {
    try {
      if (itsValue === null) localStorage.removeItem(PREFIX + waiting);
      else localStorage.setItem(PREFIX + waiting, itsValue);
      refused.delete(waiting);
    } catch {
      // It is tried again with the next write, and the page says that it is not kept.
    }
  }
  changes.dispatchEvent(new CustomEvent("change", { detail: key }));
}

/** What follows `start` in each key that has it. */
export function keysAfter(start: string): string[] {
  const ours = Object.keys(stored() ?? {}).filter((key) => key.startsWith(PREFIX));
  const keys = new Set([...ours.map((key) => key.slice(PREFIX.length)), ...refused.keys()]);
  return [...keys].filter((key) => key.startsWith(start) && read(key) !== null).map((key) => key.slice(start.length));
}

export function isRefused(...starts: string[]): boolean {
  return [...refused.keys()].some((key) => starts.some((start) => key.startsWith(start)));
}

/** Or a browser may clear it when the disk is nearly full. Firefox asks the user, so this is done only once. */
export function askToLast(): void {
  if (read("hasAskedToLast") === null) void navigator.storage?.persist?.();
  write("hasAskedToLast", "yes");
}

export function isThere(): boolean {
  return Boolean(stored());
}

export function onChange(listen: (key: string) => void, signal?: AbortSignal): void {
  changes.addEventListener("change", (event) => listen((event as CustomEvent<string>).detail), { signal });
}

addEventListener("storage", ({ key }) => {
  if (key?.startsWith(PREFIX)) changes.dispatchEvent(new CustomEvent("change", { detail: key.slice(PREFIX.length) }));
});
