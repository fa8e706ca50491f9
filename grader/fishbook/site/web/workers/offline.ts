// The service worker. It keeps the site's files, so that the site opens with no network.
declare const self: ServiceWorkerGlobalScope;
declare const SITE: { version: string; atOnce: string[]; onDemand: string[] }; // the build puts it in front

const PATIENCE = 3000; // milliseconds, for a newer page on a poor connection
const address = (file: string) => new URL(file, self.registration.scope).href;
const PAGE = address(`index.html?version=${SITE.version}`);
const FILES = new Set([...SITE.atOnce, ...SITE.onDemand].map(address));
const LIST = address("list-of-files"); // only a key in the cache
const shelf = () => caches.open(`fishbook ${self.registration.scope}`);

/** A file's name has the hash of its contents. Anything else, such as a network's login page, is never kept. */
async function isWhole(url: string, response: Response): Promise<boolean> {
  if (url === PAGE) return (await response.clone().text()).includes(SITE.version); // some hosts add to a page
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await response.clone().arrayBuffer()));
  const hash = Array.from(digest.subarray(0, 6), (byte) => byte.toString(16).padStart(2, "0")).join("");
  return url.includes(hash);
}

async function keep(url: string): Promise<void> {
  const cache = await shelf();
  if (await cache.match(url)) return;
  let response = await fetch(url);
  if (!(await isWhole(url, response))) response = await fetch(url, { cache: "reload" });
  if (!(await isWhole(url, response))) throw new Error(`${url} is not whole`);
  // A host may lead from index.html to its folder, and a browser opens no page from a response that was led on.
  await cache.put(url, new Response(response.body, response));
}

async function file(request: Request): Promise<Response> {
  try {
    if (FILES.has(request.url)) await keep(request.url);
    return (await (await shelf()).match(request.url)) ?? (await fetch(request));
  } catch {
    return fetch(request); // the disk may be full
  }
}

async function page(request: Request): Promise<Response> {
  const newest = fetch(request, { cache: "no-cache" });
  const tooLate = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE));
  const response = await Promise.race([newest.catch(() => undefined), tooLate]);
  if (response && response.status < 400) return response;
  return (await (await shelf()).match(PAGE)) ?? newest;
}

async function install(): Promise<void> {
  await Promise.all([PAGE, ...SITE.atOnce.map(address)].map(keep));
  await self.skipWaiting();
}

/** The files of the version before stay too, since a tab may still show it. */
async function tidyUp(): Promise<void> {
  const cache = await shelf();
  const before: string[] = (await (await cache.match(LIST))?.json()) ?? [];
  await cache.put(LIST, Response.json([PAGE, ...FILES]));
  for (const { url } of await cache.keys()) {
    if (![LIST, PAGE, ...FILES, ...before].includes(url)) await cache.delete(url);
  }
  await self.clients.claim();
}

self.oninstall = (event) => event.waitUntil(install());
self.onactivate = (event) => event.waitUntil(tidyUp());
self.onfetch = (event) => {
  const path = event.request.url.replace(/[?#].*/, "");
  if (path === address("") || path === address("index.html")) event.respondWith(page(event.request));
  else if (path.startsWith(address("files/"))) event.respondWith(file(event.request));
};

export type {};
