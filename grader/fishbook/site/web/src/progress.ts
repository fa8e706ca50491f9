// Ask for verdicts, and keep each item's status, so that the list can show it before Python has loaded.
import { type Block, type Item, items, type PartLine, type Status, site } from "./content";
import { checker, type Job, type News, python, Stopped } from "./python";
import * as storage from "./storage";
import { fingerprint, isChanged, onAnyChange } from "./work";

const STATUS = "status/";
const STAMP = "stamp/";
const SLOW = "slow/";
const SLOW_AFTER = 1500; // milliseconds, for one run of the learner's code

export interface Verdict {
  status: Status;
  label: string;
  points: string;
  blocks: Block[];
  marks: PartLine[];
  stamp?: string | null; // of an end-to-end item: see `stamp_of`
}

/** A status holds only for the code that got it. */
export function statusOf(item: Item): Status {
  const [status, code] = (storage.read(STATUS + item.id) ?? "").split(" ");
  return code === fingerprint(item.id) ? (status as Status) : "todo";
}

export function counts(item: Item): boolean {
  return !item.isExtra && !item.lacks;
}

export function onChange(listen: () => void, signal: AbortSignal): void {
  storage.onChange((key) => key.startsWith(STATUS) && listen(), signal);
  onAnyChange(listen, signal);
}

/** Code that hung, or took the whole tab down, is not run again until it changes or the learner asks. */
export function isSlow(item: Item): boolean {
  return storage.read(SLOW + item.id) === withItsTop(item);
}

function withItsTop(item: Item): string {
  return fingerprint(chapterOf(item), item.id);
}

function chapterOf(item: Item): string {
  return item.id.split(".")[0] ?? "";
}

export function check(item: Item, onNews: (news: News) => void, isChore = false): Job<Verdict> {
  return item.isEndToEnd ? checkEndToEnd(item, onNews, isChore) : checkExercise(item, onNews, isChore);
}

function checkExercise(item: Item, onNews: (news: News) => void, isChore: boolean): Job<Verdict> {
  let timer: number | undefined;
  let hasHung = false;
  let sent: { code: string; withTop: string } | undefined;
  function noteAsSlow(): void {
    hasHung = true;
    storage.write(SLOW + item.id, sent?.withTop ?? null);
  }
  function hear(news: News): void {
    if (news.waitsFor === null) sent ??= { code: fingerprint(item.id), withTop: withItsTop(item) };
    if (news.request !== undefined || news.isFetching) clearTimeout(timer);
    if (news.request) timer = setTimeout(noteAsSlow, SLOW_AFTER);
    onNews(news);
  }
  const job = checker.start<Verdict>("check", { item: item.id }, hear, isChore);
  const done = job.done.then((verdict) => {
    if (verdict.status === "passed" || !hasHung) storage.write(SLOW + item.id, null);
    return noted(item, verdict, sent?.code);
  });
  return { ...job, done: done.finally(() => clearTimeout(timer)) };
}

function checkEndToEnd(item: Item, onNews: (news: News) => void, isChore: boolean): Job<Verdict> {
  let job: Job<unknown>;
  async function run(): Promise<Verdict> {
    const stamping = checker.start<Verdict>("stamp_of", { item: item.id }, onNews, isChore);
    job = stamping;
    const worker = (await stamping.done).stamp ? python : checker; // one that waits has its verdict at once
    const checking = worker.start<Verdict>("check", { item: item.id }, onNews, isChore);
    job = checking;
    const verdict = await checking.done;
    storage.write(STAMP + item.id, ofThisVersion(verdict.stamp));
    return noted(item, verdict, fingerprint(item.id));
  }
  return { done: run(), stop: () => job.stop(), drop: () => job.drop() };
}

function ofThisVersion(stamp?: string | null): string | null {
  return stamp ? `${stamp} ${site.python.archives}` : null;
}

function noted(item: Item, verdict: Verdict, code = ""): Verdict {
  storage.write(STATUS + item.id, verdict.status === "todo" ? null : `${verdict.status} ${code}`);
  if (verdict.status === "passed") storage.askToLast();
  return verdict;
}

let round = 0;
let isEdited = false;
onAnyChange(() => {
  isEdited = true;
});

/** One part may mend or break another's answer. So the others are checked too, between the jobs that matter more. */
export async function refresh(but?: Item): Promise<void> {
  const thisRound = ++round;
  isEdited = false;
  const all = items().filter((item) => item !== but && !item.lacks);
  for (const item of [...all.filter((one) => !one.isEndToEnd), ...all.filter((one) => one.isEndToEnd)]) {
    if (thisRound !== round) return;
    try {
      if (item.isEndToEnd) await refreshEndToEnd(item);
      else if (isBegun(item) && !isSlow(item)) await check(item, ignore, true).done;
    } catch (error) {
      if (!(error instanceof Stopped)) console.warn(error); // its page will say what is wrong
    }
  }
}

export function refreshIfEdited(but?: Item): void {
  if (isEdited) void refresh(but);
}

async function refreshEndToEnd(item: Item): Promise<void> {
  const upToIt = items().slice(0, items().indexOf(item) + 1);
  if (!upToIt.some((other) => chapterOf(other) === chapterOf(item) && isBegun(other))) return;
  const mayHang = upToIt.some(isSlow); // the stamp needs its parts' verdicts
  const found = mayHang ? undefined : await checker.start<Verdict>("stamp_of", { item: item.id }, ignore, true).done;
  const stamp = ofThisVersion(found?.stamp);
  if (stamp === storage.read(STAMP + item.id)) return;
  for (const key of [STATUS, STAMP]) storage.write(key + item.id, null);
  if (stamp) await check(item, ignore, true).done;
}

function isBegun(item: Item): boolean {
  return isChanged(item.id) || statusOf(item) !== "todo";
}

function ignore(): void {}
