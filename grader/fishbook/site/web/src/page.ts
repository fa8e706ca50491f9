// Start the page. It can be read and edited at once, while Python loads behind it.
import { content, contentIn, language, site, speak, word } from "./content";
import { button, element, fill } from "./dom";
import { itemView, type View } from "./exercise";
import { introductionView } from "./introduction";
import { Menu } from "./menu";
import { hush, notice, tell } from "./notices";
import { keepForOffline } from "./offline";
import { refresh, refreshIfEdited } from "./progress";
import { checker } from "./python";
import { type Route, routes } from "./routes";
import * as storage from "./storage";
import { trainingView } from "./training";
import { download } from "./transfer";
import { isAtRisk } from "./work";

const main = element("main");
const warning = element("div", { id: "warning", class: "banner", role: "alert" });
let menu: Menu;
let view: View | undefined;
let shownId = "";
let frame = new AbortController(); // each is aborted when what it stands for leaves the page
let inside = new AbortController();

function wantedLanguage(): string {
  const wishes = [storage.read("language"), site.language, ...navigator.languages.map((tag) => tag.split("-")[0])];
  return wishes.find((code) => code && code in site.languages) ?? "en";
}

function showFrame(): void {
  frame.abort();
  frame = new AbortController();
  menu = new Menu(frame.signal);
  document.documentElement.lang = content.tag;
  const skip = button(word("skip"), () => main.querySelector("h1")?.focus(), { id: "skip" });
  const column = element("div", { id: "column" }, menu.bar, warning, notice, main);
  fill(document.body, element("style", {}, content.typeRules), skip, menu.element, column);
  fill(warning);
  warnIfAtRisk();
  shownId = "";
  showRoute();
}

/** The address may name a line too, as in #ch03.softmax:4. */
function showRoute(): void {
  const [id, line] = (new URLSearchParams(`at=${location.hash.slice(1)}`).get("at") ?? "").split(":");
  const find = (wanted?: string | null) => routes().find((route) => route.id === wanted);
  const route = find(id) ?? find(storage.read("place")) ?? routes()[0];
  if (!route) return;
  history.replaceState(null, "", `#${route.id}`);
  if (route.id !== shownId) {
    inside.abort();
    inside = new AbortController();
    view = viewOf(route, inside.signal);
    fill(main, ...view.children);
    refreshIfEdited(route.item);
    if (!notice.querySelector("#undo-open")) hush();
    menu.pointTo(route);
    document.title = `${route.name} · ${content.title || "fishbook"}`;
    storage.write("place", route.id);
    scrollTo(0, 0);
    if (shownId) main.querySelector("h1")?.focus({ preventScroll: true });
    shownId = route.id;
  }
  if (Number(line) >= 1) {
    view?.editor?.view.dom.closest("details")?.setAttribute("open", "");
    view?.editor?.goTo(Math.floor(Number(line)));
  }
}

function viewOf({ chapter, item, run }: Route, signal: AbortSignal): View {
  if (run) return trainingView(chapter, run, signal);
  return item ? itemView(chapter, item, signal) : introductionView(chapter, signal);
}

function warnIfAtRisk(): void {
  const isRefused = isAtRisk() || !storage.isThere();
  menu.kept.hidden = isRefused;
  if (!isRefused) fill(warning);
  else if (!warning.hasChildNodes())
    fill(warning, element("p", {}, word("notKept")), button(word("download"), download));
}

function applyTheme(): void {
  document.documentElement.dataset.theme = storage.read("theme") ?? "system";
}

async function follow(key: string): Promise<void> {
  warnIfAtRisk();
  if (key === "theme") applyTheme();
  if (key === "language") await changeLanguage().catch(() => tell([word("notFetched")]));
}

async function changeLanguage(): Promise<void> {
  const code = wantedLanguage();
  const found = await contentIn(code);
  if (code !== wantedLanguage() || code === language) return; // another may have been chosen meanwhile
  const wasChoosing = document.activeElement?.id === "language";
  const wasOpen = menu.element.matches(":popover-open");
  speak(code, found);
  showFrame();
  if (wasOpen) menu.element.showPopover();
  if (wasChoosing) document.getElementById("language")?.focus();
}

function afterLoading(): void {
  void refresh();
  keepForOffline().catch(console.warn); // only now, or it would fetch everything twice
}

async function start(): Promise<void> {
  applyTheme();
  const code = wantedLanguage();
  speak(code, await contentIn(code)); // first, so that on a slow line it does not compete with Python
  checker.addEventListener("ready", afterLoading, { once: true });
  checker.load();
  showFrame();
  storage.onChange(follow);
  addEventListener("hashchange", showRoute);
  addEventListener("beforeunload", (event) => isAtRisk() && event.preventDefault());
}

// An older browser keeps the text of index.html, which says what is needed.
if ("withResolvers" in Promise && CSS.supports("color", "light-dark(white, black)")) void start();
