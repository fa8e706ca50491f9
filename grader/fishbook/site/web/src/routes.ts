// The site's pages in their order. Each is the address's part after #.
import { type Chapter, content, type Item, type Run, word } from "./content";

export interface Route {
  id: string;
  name: string;
  chapter: Chapter;
  item?: Item;
  run?: Run;
}

export function routesOf(chapter: Chapter): Route[] {
  const pages = chapter.items.map((item) => ({ id: item.id, name: item.name, chapter, item }));
  const last = chapter.run ? [trainingRoute(chapter, chapter.run)] : [];
  return [{ id: chapter.id, name: word("introduction"), chapter }, ...pages, ...last];
}

/** Its id has no dot, since an exercise may be called train. */
export function trainingRoute(chapter: Chapter, run: Run): Route {
  return { id: `${chapter.id}/train`, name: word(run.answers ? "trainAndDraw" : "train"), chapter, run };
}

export function routes(): Route[] {
  return content.chapters.flatMap(routesOf);
}

/** The page to go on with. It is never an extra, or what cannot be done here. */
export function after(id: string): Route | undefined {
  const all = routes();
  const later = all.slice(all.findIndex((route) => route.id === id) + 1);
  const next = later.find(({ item }) => !item?.isExtra && !item?.lacks);
  return next && next.id === next.chapter.id ? { ...next, name: next.chapter.title } : next;
}
