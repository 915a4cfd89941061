import { code } from "@/lib/base/prose";
import type { ClauseContext, ReasonWords, SchedulerPlugin } from "./plugin";
import { PLUGINS } from "./plugins/registry";
import type { Topic } from "./topics";
import { UNKNOWN_REASONS, type UnknownReason } from "./unknowns";

type ReasonsOf<Each> = Each extends SchedulerPlugin<string, infer Own> ? Own : never;

export type Reason = ReasonsOf<(typeof PLUGINS)[number]> | UnknownReason;
export type ReasonOf<Code extends Reason["code"]> = Extract<Reason, { code: Code }>;

const WORDS: Record<Reason["code"], ReasonWords<Reason>> = Object.assign(
  {},
  UNKNOWN_REASONS,
  ...PLUGINS.map(({ reasons }) => reasons),
);

export function reasonLabel(reason: Reason): string {
  const { label } = WORDS[reason.code];
  return typeof label === "string" ? label : label(reason);
}

export function reasonClause(reason: Reason, context: ClauseContext): string {
  return WORDS[reason.code].clause(reason, context);
}

export function obstacleName(reason: Reason): string {
  const plain = "claim" in reason ? `claim ${code(reason.claim)}` : `the ${reasonLabel(reason)} check`;
  return WORDS[reason.code].obstacle?.(reason) ?? plain;
}

export function isTemporary(reason: Reason): boolean {
  return WORDS[reason.code].isTemporary?.(reason) ?? false;
}

export function topicOf(reason: Reason): Topic {
  return WORDS[reason.code].topic;
}

export interface Meaning extends Topic {
  text: string;
}

export function meaningOf(reason: Reason): Meaning {
  const { meaning, topic } = WORDS[reason.code];
  return { text: meaning(reason), ...topic };
}
