import type { IconName } from "@/components/ui/icon";
import type { Tone } from "@/components/ui/tone";
import type { Actor } from "@/lib/diagnose/actor";
import type { Caveat } from "@/lib/features/matrix/caveats";
import type { RowState } from "@/lib/features/matrix/states";

export interface Look {
  icon: IconName;
  tone: Tone;
  word: string;
}

export const STATE_LOOKS: Record<RowState, Look> = {
  blocked: { icon: "ban", tone: "bad", word: "No node fits" },
  "not-created": { icon: "void", tone: "bad", word: "Never created" },
  "not-starting": { icon: "pause", tone: "warn", word: "Bound, not starting" },
  unknown: { icon: "question", tone: "unknown", word: "Cannot tell" },
  waiting: { icon: "clock", tone: "info", word: "Not placed yet" },
  misplaced: { icon: "stray", tone: "warn", word: "Misplaced" },
  running: { icon: "check", tone: "neutral", word: "Running" },
  idle: { icon: "minus", tone: "neutral", word: "No pods" },
};

/** A workload that runs, and still gets no plain tick. */
export const CAVEAT_LOOKS: Record<Caveat["type"], Look> = {
  immovable: { icon: "lock", tone: "warn", word: "Running, but cannot move" },
  partial: { icon: "warning", tone: "warn", word: "Misses some nodes" },
  unjudged: { icon: "question", tone: "neutral", word: "Running" },
};

export const CURED: Look = { icon: "check-circle", tone: "good", word: "Now running" };

const ACTOR_WORDS: Record<Actor, string> = {
  "workload-team": "For the workload's team",
  "platform-team": "For the platform team",
  "other-team": "For another team",
  nobody: "No action needed",
};

/** Where podfit cannot tell what is wrong, it cannot tell that nobody need act either. */
export function whoActs(state: RowState, actor: Actor): string {
  return state === "unknown" && actor === "nobody" ? "Not known who must act" : ACTOR_WORDS[actor];
}

/** Unlike `counted`, it separates thousands, as all figures in the matrix do: "5,000 pods". */
export function formatCount(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
