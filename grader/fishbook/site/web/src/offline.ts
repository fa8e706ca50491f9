// Start the service worker: see workers/offline.ts.
let sayKept = () => {};

/** Not `serviceWorker.ready`, which a worker of some other site on this host would fulfil too. */
export const isKeptForOffline = new Promise<void>((resolve) => {
  sayKept = resolve;
});

export async function keepForOffline(): Promise<void> {
  const registration = await navigator.serviceWorker?.register("offline.js");
  const worker = registration?.active ?? registration?.installing ?? registration?.waiting;
  const look = () => worker?.state === "activated" && sayKept();
  worker?.addEventListener("statechange", look);
  look();
}
