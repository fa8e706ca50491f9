// Start Python, and pass jobs to it. site/worker/jobs.py does the rest.
import type { loadPyodide, PyodideAPI } from "pyodide";
import type { Report, Setup } from "../src/messages";

const ROOT = new URL("..", location.href);
const report = (message: Report) => postMessage(message);
const address = (file: string) => new URL(file, ROOT).href;

async function fetched(file: string): Promise<Response> {
  const response = await fetch(address(file));
  if (!response.ok) throw new Error(`${file}: ${response.status}`);
  return response;
}

async function unzipped(file: string, type = ""): Promise<Response> {
  const { body } = await fetched(file);
  return new Response(body?.pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": type } });
}

/** Python cannot wait for a promise in the middle of opening a file. */
function fetchAtOnce(file: string): ArrayBuffer | undefined {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", address(file), false);
    request.responseType = "arraybuffer";
    request.send();
    return request.status === 200 ? request.response : undefined;
  } catch {
    return undefined;
  }
}

/** Write out the plain files of a tar archive. Python's own tarfile would take several times as long. */
function unpack(pyodide: PyodideAPI, archive: Uint8Array): void {
  const text = (start: number, size: number) =>
    new TextDecoder().decode(archive.subarray(start, start + size)).replace(/\0.*/s, "");
  for (let at = 0; archive[at]; ) {
    const path = `/${text(at + 345, 155)}/${text(at, 100)}`;
    const size = Number.parseInt(text(at + 124, 12), 8);
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, archive.subarray(at + 512, at + 512 + size));
    at += 512 + Math.ceil(size / 512) * 512;
  }
}

async function start(setup: Setup): Promise<(job: string) => string> {
  const archives = Promise.all([
    unzipped(setup.numpy).then((response) => response.arrayBuffer()),
    ...setup.archives.map(async (file) => (await fetched(file)).arrayBuffer()),
  ]);
  const [wasm, library, loader, glue] = await Promise.all([
    unzipped(setup.wasm, "application/wasm"),
    fetched(setup.library),
    import(address(setup.loader)),
    import(address(setup.glue)),
  ]);
  // Pyodide asks for two files by their usual names. It gets them whatever the host calls them, and never a third.
  globalThis.fetch = async (url) => {
    if (String(url).endsWith("pyodide.asm.wasm")) return wasm;
    if (String(url).endsWith("python_stdlib.zip")) return library;
    throw new TypeError("Failed to fetch");
  };
  // If this fails, Pyodide only logs it, and the page would wait for ever.
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...given) => {
    const instance = instantiateStreaming(...given);
    instance.catch((error) => report({ crash: String(error) }));
    return instance;
  };
  const pyodide = await (loader.loadPyodide as typeof loadPyodide)({
    indexURL: ROOT.href,
    createPyodideModule: glue.default,
    lockFileContents: JSON.stringify(setup.lock),
    env: { PYTHONPATH: setup.path, PYTHONDONTWRITEBYTECODE: "1" },
    jsglobals: {},
  });
  const [numpy, ...ours] = await archives;
  unpack(pyodide, new Uint8Array(numpy));
  const unpackXz = pyodide.runPython("import _lzma; lambda xz: _lzma.LZMADecompressor().decompress(xz.to_bytes())");
  for (const archive of ours) unpack(pyodide, unpackXz(archive).toJs());
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
  return pyodide.pyimport("fishbook.site.worker.jobs").start(
    (news: string) => report({ news }),
    Object.keys(setup.whenOpened),
    (path: string) => fetchAtOnce(setup.whenOpened[path] ?? ""),
    (path: string, bytes: { toJs(): Uint8Array }) => pyodide.FS.writeFile(path, bytes.toJs()),
  );
}

self.onmessage = async (first: MessageEvent<Setup>) => {
  try {
    const answer = await start(first.data);
    self.onmessage = (job: MessageEvent<string>) => {
      try {
        report({ answer: answer(job.data) });
      } catch (error) {
        report({ crash: String(error) });
      }
    };
    report({ isReady: true });
  } catch (error) {
    report({ crash: String(error) });
  }
};
