// Compile a folder of Python files with the very Python that will run them.
import { given, thirdParty } from "./given.mjs";

const pyodide = await thirdParty("pyodide").loadPyodide();
pyodide.mountNodeFS(given.as, given.folder);
const compiled = pyodide.runPython(`
import compileall, py_compile
mode = py_compile.PycInvalidationMode.UNCHECKED_HASH  # with no time in it, so that each build gives the same bytes
compileall.compile_dir(${JSON.stringify(given.as)}, quiet=2, legacy=True, invalidation_mode=mode)
`);
console.log("null");
process.exitCode = compiled ? 0 : 1;
