// What passes between the page and a worker.

/** The first message. It has the addresses of Python's files. */
export interface Setup {
  loader: string;
  glue: string;
  wasm: string;
  library: string;
  lock: object;
  numpy: string; // a tar file in gzip
  archives: string[]; // tar files in xz, which is smaller, but which only Python can unpack
  path: string;
  whenOpened: Record<string, string>; // by the paths that Python opens
}

/** From a worker. `news` and `answer` are JSON that Python has written. */
export type Report = { isReady: true } | { news: string } | { answer: string } | { crash: string };
