// Print the page's scripts and its style sheet, each as one small text.
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { modules, thirdParty } from "./given.mjs";

const { outputFiles } = await thirdParty("esbuild").build({
  absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
  entryPoints: {
    page: "src/page.ts",
    worker: "workers/worker.ts",
    offline: "workers/offline.ts",
    style: "styles/style.css",
  },
  nodePaths: [modules],
  external: ["fonts/*"],
  bundle: true,
  minify: true,
  outdir: "out",
  write: false,
});
console.log(JSON.stringify(Object.fromEntries(outputFiles.map((file) => [basename(file.path), file.text]))));
