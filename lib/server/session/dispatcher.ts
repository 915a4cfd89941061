import { Interrupted } from "@/lib/base/interruption";
import { recordOf } from "@/lib/base/json-tree";
import { historyQueries } from "@/lib/features/history/queries";
import { matrixQueries } from "@/lib/features/matrix/queries";
import { QUERIES } from "@/lib/features/registry";
import { answerQuestion, type Question } from "./calls";
import { holdsThreadFor, runJob } from "./job";
import type { Session } from "./session";

/** Answers a question on another thread. */
export interface SecondEngine {
  readonly isRunning: boolean;
  ask(question: Question, signal: AbortSignal): Promise<string>;
  stop(): void;
}

/** How long one answer may keep the watches and every other question waiting. */
export const LONGEST_HOLD_MS = 100;
/** The same for a first asking that is likely to end sooner than a second engine could start. */
const LONGEST_FIRST_HOLD_MS = 1000;
const MOST_NODES_OF_SMALL_CLUSTER = 50;
const REMEMBERED_MS = 60_000;
const SLOW_MS = 1000;
/** A slow answer that may lag is kept this many times as long as it took. */
const REST_FACTOR = 10;

function isSupposed({ params }: Question): boolean {
  const { whatIf } = recordOf(params);
  return Array.isArray(whatIf) && whatIf.length > 0;
}

function asksForFixes(question: Question): boolean {
  return question.call === "query" && QUERIES.get(question.name)?.follows !== undefined && !isSupposed(question);
}

/** The history is kept only beside the watches, and the matrix of the real cluster limits its own work. */
export function isMovable(question: Question): boolean {
  const { name } = question;
  return !Object.hasOwn(historyQueries, name) && (!Object.hasOwn(matrixQueries, name) || isSupposed(question));
}

/** Answers beside the watches if that is quick, and otherwise starts again on the second engine. */
export class Dispatcher {
  /** When each recent question was last tried beside the watches, and whether it proved slow. */
  private readonly tried = new Map<string, { at: number; isSlow: boolean }>();
  private kept: { key: string; body: string; until: number } | undefined;

  constructor(
    private readonly session: Session,
    private readonly second: SecondEngine,
  ) {}

  async answer(question: Question, key: string, signal: AbortSignal): Promise<string> {
    if (!QUERIES.get(question.name)?.mayLag || question.call !== "query") return this.work(question, key, signal);
    const started = Date.now();
    if (this.kept?.key === key && started < this.kept.until) return this.kept.body;
    const body = await this.work(question, key, signal);
    const tookMs = Date.now() - started;
    this.kept = tookMs > SLOW_MS ? { key, body, until: Date.now() + REST_FACTOR * tookMs } : undefined;
    return body;
  }

  private async work(question: Question, key: string, signal: AbortSignal): Promise<string> {
    if (!isMovable(question)) return answerQuestion(this.session, question);
    for (const [old, { at }] of this.tried) if (Date.now() - at > REMEMBERED_MS) this.tried.delete(old);
    const last = this.tried.get(key);
    if (!last?.isSlow) {
      const isSmall = this.session.cluster.nodes.length <= MOST_NODES_OF_SMALL_CLUSTER;
      const isFirst = !last && !this.second.isRunning && (isSmall || asksForFixes(question));
      if (isFirst) this.tried.set(key, { at: Date.now(), isSlow: false });
      const isTooLong = holdsThreadFor(isFirst ? LONGEST_FIRST_HOLD_MS : LONGEST_HOLD_MS);
      try {
        return await runJob(
          () => signal.aborted || isTooLong(),
          () => answerQuestion(this.session, question),
        );
      } catch (error) {
        if (!(error instanceof Interrupted) || signal.aborted) throw error;
        this.tried.set(key, { at: Date.now(), isSlow: true });
      }
    }
    return this.second.ask(question, signal);
  }

  stop(): void {
    this.second.stop();
  }
}
