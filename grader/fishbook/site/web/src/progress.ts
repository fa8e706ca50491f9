// Ask for verdicts, and keep each item's status, so that the list can show it before Python has loaded.
import { type Block, type Item, items, type PartLine, type Status, site } from "./content";
import { checker, type Job, type News, python, Stopped } from "./python";
import * as storage from "./storage";
import { isChanged, textOf } from "./work";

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
}

export function statusOf(item: Item): Status {
  return (storage.read(STATUS + item.id) as Status | null) ?? "todo";
}

export function counts(item: Item): boolean {
  return !item.isExtra && !item.lacks;
}

export function onChange(listen: () => void, signal: AbortSignal): void {
  storage.onChange((key) => key.startsWith(STATUS) && listen(), signal);
}

/** Code that hung, or took the whole tab down, is not run again until it changes or the learner asks. */
export function isSlow(item: Item): boolean {
  return storage.read(SLOW + item.id) === textOf(item.id);
}

export function check(item: Item, onNews: (news: News) => void, isChore = false): Job<Verdict> {
  return item.isEndToEnd ? checkEndToEnd(item, onNews, isChore) : checkExercise(item, onNews, isChore);
}

function checkExercise(item: Item, onNews: (news: News) => void, isChore: boolean): Job<Verdict> {
  let timer: number | undefined;
  let hasHung = false;
  function noteAsSlow(text: string): void {
    hasHung = true;
    storage.write(SLOW + item.id, text);
  }
  function hear(news: News): void {
    if (news.request !== undefined || news.isFetching) clearTimeout(timer);
    if (news.request) timer = setTimeout(noteAsSlow, SLOW_AFTER, textOf(item.id));
    onNews(news);
  }
  const job = checker.start<Verdict>("check", { item: item.id }, hear, isChore);
  const done = job.done.then((verdict) => {
    if (verdict.status === "passed" || !hasHung) storage.write(SLOW + item.id, null);
    return noted(item, verdict);
  });
  return { ...job, done: done.finally(() => clearTimeout(timer)) };
}

function checkEndToEnd(item: Item, onNews: (news: News) => void, isChore: boolean): Job<Verdict> {
  let job: Job<unknown>;
  async function run(): Promise<Verdict> {
    const stamping = stampOf(item, onNews, isChore);
    job = stamping;
    const stamp = await stamping.done;
    const worker = stamp ? python : checker; // one that waits for its parts has its verdict at once
    const checking = worker.start<Verdict>("check", { item: item.id }, onNews, isChore);
    job = checking;
    const verdict = await checking.done;
    storage.write(STAMP + item.id, stamp);
    return noted(item, verdict);
  }
  return { done: run(), stop: () => job.stop(), drop: () => job.drop() };
}

function stampOf(item: Item, onNews: (news: News) => void, isChore: boolean): Job<string | null> {
  const job = checker.start<{ stamp: string | null }>("stamp_of", { item: item.id }, onNews, isChore);
  return { ...job, done: job.done.then(({ stamp }) => stamp && `${stamp} ${site.python.archives}`) };
}

function noted(item: Item, verdict: Verdict): Verdict {
  storage.write(STATUS + item.id, verdict.status === "todo" ? null : verdict.status);
  if (verdict.status === "passed") storage.askToLast();
  return verdict;
}

let round = 0;

/** One part may mend or break another's answer. So the others are checked too, between the jobs that matter more. */
export async function refresh(but?: Item): Promise<void> {
  const thisRound = ++round;
  const ignore = () => {};
  const all = items().filter((item) => item !== but && !item.lacks);
  const begun = new Set(all.filter((item) => isChanged(item.id)).map((item) => item.id.split(".")[0]));
  for (const item of [...all.filter((one) => !one.isEndToEnd), ...all.filter((one) => one.isEndToEnd)]) {
    if (thisRound !== round) return;
    const isBegun = item.isEndToEnd ? begun.has(item.id.split(".")[0]) : isChanged(item.id);
    if (!isBegun && statusOf(item) === "todo") continue;
    try {
      if (!item.isEndToEnd) {
        if (!isSlow(item)) await check(item, ignore, true).done;
      } else if ((await stampOf(item, ignore, true).done) !== storage.read(STAMP + item.id)) {
        storage.write(STATUS + item.id, null);
        await check(item, ignore, true).done;
      }
    } catch (error) {
      if (!(error instanceof Stopped)) console.warn(error); // its page will say what is wrong
    }
  }
}
