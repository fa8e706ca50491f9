// Download the work as a workspace, and open one. site/worker/transfer.py makes and reads the zip.
import { content, word } from "./content";
import { button, element } from "./dom";
import { keepForNow, keptRuns, type Network, networks } from "./networks";
import { hush, tell } from "./notices";
import { refresh } from "./progress";
import { checker, type News } from "./python";
import * as work from "./work";

interface Opened {
  texts: Record<string, string>; // only those that change
  earlier: Record<string, string[]>;
  networks: Network[];
  lines: string[];
}

function hear({ waitsFor }: News): void {
  if (waitsFor) tell([word(waitsFor)], button(word("saveAsText"), saveAsText, { id: "as-text" }));
}

function saveAs(name: string, contents: BlobPart): void {
  const link = element("a", { download: name, href: URL.createObjectURL(new Blob([contents])) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Even with no Python, the work can be taken out of the browser. */
function saveAsText(): void {
  const parts = Object.entries(work.texts()).map(([id, text]) => `# ${id}\n${text}\n`);
  saveAs("fishbook.txt", parts.join("\n\n"));
}

export async function download(): Promise<void> {
  try {
    const runs = await keptRuns();
    const { name, zip } = await checker.start<{ name: string; zip: string }>("download", { runs }, hear).done;
    saveAs(
      name,
      Uint8Array.from(atob(zip), (character) => character.charCodeAt(0)),
    );
    hush();
  } catch (error) {
    saveAsText();
    tell([(error as Error).message, word("savedAsText")]);
  }
}

async function base64(file: File): Promise<string> {
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  const reader = new FileReader();
  reader.onload = () => resolve(String(reader.result));
  reader.onerror = () => reject(new Error(word("notReadable")));
  reader.readAsDataURL(file);
  return (await promise).replace(/^[^,]*,?/, "");
}

async function open(files: File[]): Promise<void> {
  tell([word("opening")]);
  try {
    // Reading them would take all of a phone's memory before Python could refuse.
    if (files.reduce((sum, file) => sum + file.size, 0) > content.mostUploaded) throw new Error(word("tooLarge"));
    const uploads = Object.fromEntries(await Promise.all(files.map(async (file) => [file.name, await base64(file)])));
    const waiting = ({ waitsFor }: News) => waitsFor !== undefined && tell([word(waitsFor ?? "opening")]);
    const trained = (await networks()).map(({ chapter }) => chapter);
    const opened = await checker.start<Opened>("open_workspace", { uploads, trained }, waiting).done;
    const waysBack = [
      ...Object.entries(opened.texts).map(([id, text]) => work.replaceForNow(id, text)),
      ...Object.entries(opened.earlier).map(([id, texts]) => work.addEarlier(id, texts)),
      ...opened.networks.map(keepForNow),
    ];
    const undo = () => {
      for (const goBack of waysBack) goBack();
      hush();
      void refresh();
    };
    tell(opened.lines, waysBack.length > 0 && button(word("undo"), undo, { id: "undo-open" }));
    void refresh();
  } catch (error) {
    tell([(error as Error).message]);
  }
}

export function transferButtons(afterPress: () => void): HTMLElement[] {
  const input = element("input", { id: "upload", type: "file", accept: ".zip,.py", multiple: "", hidden: "" });
  input.onchange = () => {
    afterPress();
    if (input.files?.length) void open([...input.files]);
    input.value = "";
  };
  const downloadNow = () => {
    afterPress();
    void download();
  };
  return [button(word("download"), downloadNow, { id: "download" }), button(word("open"), () => input.click()), input];
}
