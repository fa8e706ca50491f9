// Print each formula as HTML, with MathML for screen readers. One that KaTeX cannot read is shown as it was typed.
import { given, thirdParty } from "./given.mjs";

const katex = thirdParty("katex");

/** Equations that stand side by side go on lines of their own where the page is narrow. */
function typeset(latex) {
  const options = { throwOnError: false, strict: false };
  const pieces = latex.includes("\\begin") ? [latex] : latex.split("\\qquad");
  return pieces.map((piece) => katex.renderToString(`\\displaystyle ${piece}`, options)).join("");
}

console.log(JSON.stringify(given.map(typeset)));
