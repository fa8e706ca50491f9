// Print the page's scripts and its style sheet, each as one small text.
import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { modules, thirdParty } from "./given.mjs";

/** Left to itself, esbuild would take a package from any node_modules above these sources. */
const onlyPinned = {
  name: "only-pinned",
  setup(build) {
    build.onResolve({ filter: /^(@[\w-]+\/|katex\/)/ }, ({ path, kind, pluginData }) =>
      pluginData ? undefined : build.resolve(path, { kind, resolveDir: dirname(modules), pluginData: true }),
    );
  },
};

const { outputFiles } = await thirdParty("esbuild").build({
  absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
  entryPoints: {
    page: "src/page.ts",
    worker: "workers/worker.ts",
    offline: "workers/offline.ts",
    style: "styles/style.css",
  },
  plugins: [onlyPinned],
  external: ["fonts/*"],
  bundle: true,
  minify: true,
  outdir: "out",
  write: false,
});
console.log(JSON.stringify(Object.fromEntries(outputFiles.map((file) => [basename(file.path), file.text]))));
