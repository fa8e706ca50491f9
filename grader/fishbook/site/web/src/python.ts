// Hand jobs to Python in a worker, one at a time. Nothing can interrupt it, so to stop it is to start another.
import { language, site, word } from "./content";
import type { Report } from "./messages";
import * as work from "./work";

const TICK = 0.25; // seconds. Ticks are counted, since a clock would run on while the computer sleeps
const PATIENCE = 1.5; // seconds, with a job that nobody waits for any more. A new worker takes about as long

/** What a job tells while it runs. A job may add keys of its own. */
export interface News {
  waitsFor?: "loading" | "restarting" | "fetching" | null; // the name of the words that say so
  share?: number;
  isFetching?: boolean;
  request?: string | null; // set while the learner's code runs: see site/worker/running.py
  allow?: number; // seconds, after which the worker is ended
}

export interface Job<Result> {
  done: Promise<Result>;
  /** At once, whatever that costs. */
  stop(): void;
  /** Its result is not wanted any more. It may still end by itself, which spares a new worker. */
  drop(): void;
}

export class Stopped extends Error {}

interface Task {
  name: string;
  arguments: object;
  isChore: boolean; // any other job goes first
  texts?: Record<string, string>; // as they were when it first started, since `lost` is about those
  lost: Record<string, "time" | "crash">;
  onNews(news: News): void;
  resolve(result: never): void;
  reject(error: Error): void;
}

class Running {
  request: string | null = null;
  secondsLeft = Number.POSITIVE_INFINITY;
  secondsUnwanted = 0;
  isFetching = false;
  isDropped = false;
  constructor(readonly task: Task) {}
}

export class Python extends EventTarget {
  #worker?: Worker;
  #waitsFor: "loading" | "restarting" | null = "loading";
  #queue: Task[] = [];
  #running?: Running;

  constructor() {
    super();
    setInterval(() => this.#tick(), TICK * 1000);
  }

  /** It tells "ready" each time that it has loaded. */
  load(): void {
    if (this.#worker) return;
    this.#worker = new Worker(site.worker, { type: "module" });
    this.#worker.onmessage = ({ data }: MessageEvent<Report>) => this.#hear(data);
    this.#worker.onerror = () => this.#end("crash");
    this.#worker.postMessage(site.python);
  }

  start<Result, Told = object>(
    name: string,
    args: object,
    onNews: (news: News & Partial<Told>) => void = () => {},
    isChore = false,
  ): Job<Result> {
    const { promise: done, resolve, reject } = Promise.withResolvers<Result>();
    const task: Task = { name, arguments: args, isChore, lost: {}, onNews, resolve, reject };
    this.#queue.push(task);
    this.#next();
    return { done, stop: () => this.#cancel(task, true), drop: () => this.#cancel(task, false) };
  }

  #next(): void {
    if (this.#running || !this.#queue.length) return;
    this.load();
    if (this.#waitsFor) {
      for (const task of this.#queue) task.onNews({ waitsFor: this.#waitsFor });
      return;
    }
    const task = this.#queue.find(({ isChore }) => !isChore) ?? this.#queue[0];
    if (!task) return;
    this.#queue.splice(this.#queue.indexOf(task), 1);
    task.texts ??= work.texts();
    this.#running = new Running(task);
    task.onNews({ waitsFor: null });
    const { name, texts, lost } = task;
    this.#worker?.postMessage(JSON.stringify({ name, arguments: task.arguments, language, texts, lost }));
  }

  #hear(report: Report): void {
    const running = this.#running;
    if ("isReady" in report) {
      this.#waitsFor = null;
      this.dispatchEvent(new Event("ready"));
    } else if ("crash" in report) {
      console.error(report.crash);
      this.#end("crash");
    } else if (running && "news" in report) {
      const news: News = JSON.parse(report.news);
      if (news.request !== undefined) running.request = news.request;
      running.secondsLeft = news.allow ?? running.secondsLeft;
      if (news.isFetching !== undefined) {
        running.isFetching = news.isFetching;
        news.waitsFor = news.isFetching ? "fetching" : null;
      }
      if (!running.isDropped) running.task.onNews(news);
    } else if (running && "answer" in report) {
      const answer: { result: never } | { error: string } = JSON.parse(report.answer);
      this.#running = undefined;
      if ("error" in answer) running.task.reject(new Error(answer.error));
      else running.task.resolve(answer.result);
    }
    this.#next();
  }

  #tick(): void {
    const running = this.#running;
    if (!running) return;
    if (!running.isFetching) running.secondsLeft -= TICK;
    // The kit's own work is never cut short for a job that waits, since it ends sooner than a new worker starts.
    const isInTheWay = (running.isDropped || running.task.isChore) && (running.request || running.isFetching);
    if (isInTheWay && this.#queue.some((task) => !task.isChore)) running.secondsUnwanted += TICK;
    if (running.secondsUnwanted > PATIENCE) this.#cancel(running.task, true);
    else if (running.secondsLeft <= 0) this.#end("time");
  }

  #cancel(task: Task, isUrgent: boolean): void {
    task.reject(new Stopped(word("stopped")));
    this.#queue = this.#queue.filter((other) => other !== task);
    if (this.#running?.task !== task) return;
    this.#running.isDropped = true;
    if (isUrgent) this.#end("time");
  }

  /** The job that was running is tried again, without the request that ended this worker. */
  #end(kind: "time" | "crash"): void {
    const running = this.#running;
    this.#worker?.terminate();
    this.#worker = this.#running = undefined;
    if (this.#waitsFor) {
      for (const task of this.#queue.splice(0)) task.reject(new Error(word("notLoaded")));
      this.#waitsFor = "loading";
      return;
    }
    if (running?.request && !running.isDropped) {
      running.task.lost[running.request] = kind;
      this.#queue.unshift(running.task);
    } else running?.task.reject(new Error(word("brokeDown")));
    this.#waitsFor = "restarting";
    this.load();
    this.#next();
  }
}

/** For verdicts, which are quick. */
export const checker = new Python();
/** For what may take long: the learner's own lines, training, and the end-to-end items. It loads when first needed. */
export const python = new Python();
