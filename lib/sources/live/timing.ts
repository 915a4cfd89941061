import { setTimeout } from "node:timers/promises";

/** In milliseconds. */
export const TIMING = {
  /** The first wait after a failure. It doubles with each one that follows. */
  backoff: 250,
  longestBackoff: 8000,
  /** How often the server is asked whether it is there, and which API groups it serves. */
  pulse: 4000,
  /** How long a small request may go without a byte. A page of a list gets `slowAnswer`. */
  answer: 10_000,
  slowAnswer: 70_000,
  /** Once pods and nodes are in, the start waits no longer than this for another kind's next page. */
  straggler: 15_000,
  /** The server is asked to end each watch after about this long, so that a silent one shows itself. */
  watch: 20_000,
  watchGrace: 5000,
  /** How soon something that was forbidden, missing or is not watched may be asked for again. */
  recheck: 30_000,
  /** Long enough to log in through a browser. */
  plugin: 120_000,
};

export type Timing = typeof TIMING;

/** Jittered, so that watches which broke together do not all return together. */
export function backoff(failures: number, timing: Timing): number {
  return Math.min(timing.backoff * 2 ** (failures - 1), timing.longestBackoff) * (1 + Math.random() / 4);
}

/** Ends early, and without an error, when the signal fires. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return setTimeout(milliseconds, undefined, { signal }).catch(() => {});
}
