import { Worker } from "node:worker_threads";
import { messageOf } from "@/lib/base/errors";
import type { Question } from "../session/calls";
import type { SecondEngine } from "../session/dispatcher";
import { RequestError } from "../session/request-error";
import type { Session } from "../session/session";
import { ReplicaFeed } from "./feed";
import type { FromReplica } from "./protocol";

/** The copy takes as much memory as the cluster, so it is dropped when nothing has needed it for this long. */
const IDLE_MS = 2 * 60_000;

/** A second thread with a copy of the cluster. It starts with the first slow question. */
export class Replica implements SecondEngine {
  private running: { worker: Worker; feed: ReplicaFeed } | undefined;
  private readonly waiting = new Map<number, { resolve(body: string): void; reject(error: Error): void }>();
  private lastId = 0;
  private idle: NodeJS.Timeout | undefined;

  constructor(
    private readonly session: Session,
    private readonly workerFile: string | URL,
  ) {}

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  async ask(question: Question, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted();
    clearTimeout(this.idle);
    this.running ??= this.start();
    const id = ++this.lastId;
    const abandoned = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    signal.addEventListener("abort", () => Atomics.store(abandoned, 0, 1));
    const answer = new Promise<string>((resolve, reject) => this.waiting.set(id, { resolve, reject }));
    this.running.feed.sendAfterChanges({ type: "ask", id, question, abandoned });
    try {
      return await answer;
    } finally {
      this.waiting.delete(id);
      if (this.waiting.size === 0) this.idle = setTimeout(() => this.stop(), IDLE_MS).unref();
    }
  }

  stop(reason = "This source was closed."): void {
    clearTimeout(this.idle);
    this.running?.feed.stop();
    this.running?.worker.terminate();
    this.running = undefined;
    for (const { reject } of this.waiting.values()) reject(new RequestError(503, reason));
  }

  private start(): { worker: Worker; feed: ReplicaFeed } {
    const { session } = this;
    const worker = new Worker(this.workerFile, { workerData: { replicaOf: session.view } });
    const feed = new ReplicaFeed(session, (message) => worker.postMessage(message));
    worker.on("error", (error) => this.stop(`podfit could not finish this answer: ${messageOf(error)}`));
    worker.on("message", async (message: FromReplica) => {
      const { id } = message;
      if (message.type === "answer") this.waiting.get(id)?.resolve(message.body);
      else if (message.type === "failure")
        this.waiting.get(id)?.reject(new RequestError(message.failure.httpStatus, message.failure.message));
      else await feed.sendAfterChanges({ type: "fetched", id, isNew: await session.source.fetch(message.wanted) });
    });
    return { worker, feed };
  }
}
