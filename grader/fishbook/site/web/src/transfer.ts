// Download the work as a workspace, and open one. site/worker/transfer.py makes and reads the zip.
import { word } from "./content";
import { button, element } from "./dom";
import { hush, tell } from "./notices";
import { refresh } from "./progress";
import { checker, type News } from "./python";
import * as work from "./work";

function hear({ waitsFor }: News): void {
  if (waitsFor) tell([word(waitsFor)]);
}

function saveAs(name: string, contents: BlobPart): void {
  const link = element("a", { download: name, href: URL.createObjectURL(new Blob([contents])) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function download(): Promise<void> {
  try {
    const { name, zip } = await checker.start<{ name: string; zip: string }>("download", { runs: {} }, hear).done;
    saveAs(
      name,
      Uint8Array.from(atob(zip), (character) => character.charCodeAt(0)),
    );
    hush();
  } catch (error) {
    // Even with no Python, the work can be taken out of the browser.
    const parts = Object.entries(work.texts()).map(([id, text]) => `# ${id}\n${text}\n`);
    saveAs("fishbook.txt", parts.join("\n\n"));
    tell([(error as Error).message]);
  }
}

async function base64(file: File): Promise<string> {
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  const reader = Object.assign(new FileReader(), { onload: () => resolve(String(reader.result)), onerror: reject });
  reader.readAsDataURL(file);
  return (await promise).replace(/^[^,]*,?/, "");
}

async function open(files: File[]): Promise<void> {
  try {
    const uploads = Object.fromEntries(await Promise.all(files.map(async (file) => [file.name, await base64(file)])));
    const job = checker.start<{ texts: Record<string, string>; lines: string[] }>("open_workspace", { uploads }, hear);
    const { texts, lines } = await job.done;
    const before = Object.fromEntries(Object.keys(texts).map((id) => [id, work.textOf(id)]));
    const undo = () => {
      replaceAll(before);
      hush();
    };
    replaceAll(texts);
    tell(lines, Object.keys(texts).length > 0 && button(word("undo"), undo, { id: "undo-open" }));
  } catch (error) {
    tell([(error as Error).message]);
  }
}

function replaceAll(texts: Record<string, string>): void {
  for (const [id, text] of Object.entries(texts)) work.replace(id, text);
  void refresh();
}

export function transferButtons(afterPress: () => void): HTMLElement[] {
  const input = element("input", { id: "upload", type: "file", accept: ".zip,.py", multiple: "", hidden: "" });
  input.onchange = () => {
    afterPress();
    void open([...(input.files ?? [])]);
    input.value = "";
  };
  const downloadNow = () => {
    afterPress();
    void download();
  };
  return [button(word("download"), downloadNow, { id: "download" }), button(word("open"), () => input.click()), input];
}
