import { compareText, ensure, unique } from "@/lib/base/collections";
import { type Failure, type Finding, RULE_NAMES, type RuleName, SEVERITIES, type Unjudged } from "./finding";
import type { Audited } from "./workloads";

export type Harm = Failure & Pick<Finding, "recoversAfterScaleUp" | "orderDependent" | "budgets">;

interface Entry {
  audited: Audited;
  /** The first is the worst, and `summary` describes that one. */
  harms: [Harm, ...Harm[]];
  summary: string;
}

const MOST_FAILURES = 20;

function worseFirst(a: Failure, b: Failure): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || (a.after ?? 0) - (b.after ?? 0);
}

/** Collects what one rule finds, so that each workload is reported once, by its worst failure. */
export class Ledger {
  private readonly entries = new Map<string, Entry>();
  private readonly unknowns = new Map<string, Unjudged>();

  constructor(
    readonly rule: RuleName,
    /** A check of a fix needs no sentences, which cost more than the verdicts do. */
    readonly wantsWords = true,
  ) {}

  isNewWorst({ row }: Audited, harm: Harm): boolean {
    const worst = this.entries.get(row)?.harms[0];
    return !worst || worseFirst(harm, worst) < 0;
  }

  /** `describe` is called at once or not at all, so it may read a hypothesis. */
  add(audited: Audited, harm: Harm, describe: () => string): void {
    const known = this.entries.get(audited.row);
    if (known && !this.isNewWorst(audited, harm)) {
      known.harms.push(harm);
      return;
    }
    const summary = this.wantsWords ? describe() : "";
    this.entries.set(audited.row, { audited, harms: [harm, ...(known?.harms ?? [])], summary });
  }

  addUnknown({ kind, namespace, name, row }: Audited, describe: () => string): void {
    const { rule, wantsWords } = this;
    ensure(this.unknowns, row, () => ({ rule, kind, namespace, name, summary: wantsWords ? describe() : "" }));
  }

  unjudged(): Unjudged[] {
    return [...this.unknowns.values()];
  }

  /** `others` words the further targets that harm the workload too. */
  findings(others?: (targets: string[]) => string): Finding[] {
    return [...this.entries.values()].map(({ audited: { kind, namespace, name, row, pods }, harms, summary }) => {
      const [{ target, ...worst }] = harms;
      const alike = harms.filter(({ severity }) => severity !== "note" || worst.severity === "note").sort(worseFirst);
      const targets = unique(alike.flatMap((harm) => (harm.target === target ? [] : (harm.target ?? []))));
      return {
        ...{ id: `${this.rule}/${row}`, rule: this.rule, ...worst, kind, namespace, name, row, before: pods.length },
        summary: others && targets.length > 0 ? `${summary} ${others(targets)}` : summary,
        failures: alike
          .slice(0, MOST_FAILURES)
          .map(({ target, changes, severity, after }) => ({ target, changes, severity, after })),
        moreFailures: Math.max(0, alike.length - MOST_FAILURES),
      };
    });
  }
}

/** Losing a service matters more than losing work that can be run again. */
function isOneOff({ kind }: Finding): number {
  return Number(kind === "Pod" || kind === "Job" || kind === "CronJob");
}

function shareLost({ before, after = before }: Finding): number {
  return (before - after) / Math.max(1, before);
}

/** A restart is sure to come, and a node is lost more often than a zone. */
const LIKELIEST_FIRST = unique<RuleName>(["restart", ...RULE_NAMES]);

export function byHarm(a: Finding, b: Finding): number {
  return (
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    isOneOff(a) - isOneOff(b) ||
    LIKELIEST_FIRST.indexOf(a.rule) - LIKELIEST_FIRST.indexOf(b.rule) ||
    shareLost(b) - shareLost(a) ||
    b.before - a.before ||
    compareText(`${a.namespace}/${a.name}`, `${b.namespace}/${b.name}`)
  );
}
