// The latest trained network of each chapter. It lies in IndexedDB, since localStorage has room only for the code.
import { PREFIX } from "./storage";

const STORE = "networks";
const PATIENCE = 5000; // milliseconds. Some browsers neither open a database nor refuse to
const refused = new Map<string, Network>(); // what the browser would not take lasts as long as the page
const arrivals = new EventTarget();

/** A file of exercises/.runs/, in base64. */
export interface Network {
  chapter: string;
  name: string;
  contents: string;
}

async function inStore<Result>(
  mode: IDBTransactionMode,
  ask: (store: IDBObjectStore) => IDBRequest<Result>,
): Promise<Result> {
  const database = await new Promise<IDBDatabase>((resolve, reject) => {
    const opening = indexedDB.open(PREFIX + STORE);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "chapter" });
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = reject;
    setTimeout(reject, PATIENCE);
  });
  return new Promise<Result>((resolve, reject) => {
    const transaction = database.transaction(STORE, mode);
    const request = ask(transaction.objectStore(STORE));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = reject;
  }).finally(() => database.close());
}

export async function networks(): Promise<Network[]> {
  const stored = await inStore<Network[]>("readonly", (store) => store.getAll()).catch(() => []);
  return [...stored.filter(({ chapter }) => !refused.has(chapter)), ...refused.values()];
}

/** Return whether it will outlast the page. */
export async function keep(network: Network): Promise<boolean> {
  refused.set(network.chapter, network);
  try {
    await inStore("readwrite", (store) => store.put(network));
    return refused.delete(network.chapter);
  } catch {
    return false;
  }
}

/** As `keep`, for one that came with an opened workspace. Returns the way back, which spares one trained since. */
export function keepForNow(network: Network): () => void {
  const kept = keep(network).then(() => arrivals.dispatchEvent(new Event(network.chapter)));
  return async () => {
    await kept;
    if (!(await networks()).some(({ contents }) => contents === network.contents)) return;
    refused.delete(network.chapter);
    await inStore("readwrite", (store) => store.delete(network.chapter)).catch(console.warn);
  };
}

export function onArrival(chapter: string, listen: () => void, signal: AbortSignal): void {
  arrivals.addEventListener(chapter, listen, { signal });
}

/** For the download: each file's contents by its name. */
export async function keptRuns(): Promise<Record<string, string>> {
  return Object.fromEntries((await networks()).map(({ name, contents }) => [name, contents]));
}
