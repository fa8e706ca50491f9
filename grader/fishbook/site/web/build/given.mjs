// What `tools.run_node` hands to a script: the folder of third-party parts, which lies in the user's cache, and JSON.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

export const modules = process.argv[2];
export const thirdParty = createRequire(join(modules, "any.js"));
export const given = JSON.parse(readFileSync(0, "utf8"));
