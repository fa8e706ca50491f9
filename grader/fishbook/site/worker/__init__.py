"""The Python that runs in the browser, in a web worker. web/src/worker.ts calls `jobs.start`."""
