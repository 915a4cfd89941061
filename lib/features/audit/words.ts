import { groupBy } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import type { RowName } from "@/lib/features/matrix/row-id";
import { shellLine } from "@/lib/fix/render/shell";
import { printYaml } from "@/lib/k8s/yaml";
import { type Audit, type Finding, type RuleName, SEVERITIES, type Severity } from "./finding";

/** What each rule asks. */
export const RULE_QUESTIONS: Readonly<Record<RuleName, string>> = {
  "node-loss": "Does it come back after any one node is lost?",
  "zone-loss": "Does it come back after any one zone is lost?",
  restart: "Could its running pods be scheduled again today?",
  rollout: "Would its next rollout finish?",
  drain: "Can its nodes be drained and upgraded?",
  "daemonset-gap": "Does the agent run on every node that it selects?",
  policy: "Does it keep to the pools of the policy?",
};

const TALLIES: Record<Severity, (count: number) => string> = {
  outage: (count) => counted(count, "outage"),
  degraded: (count) => `${count} degraded`,
  blocked: (count) => `${count} blocked`,
  note: (count) => counted(count, "note"),
};

export function auditHeadline({ findings, silenced, unknown, checked }: Omit<Audit, "warnings">): string {
  const bySeverity = groupBy(findings, ({ severity }) => severity);
  const tallies = SEVERITIES.flatMap((severity) => {
    const count = bySeverity.get(severity)?.length;
    return count ? TALLIES[severity](count) : [];
  });
  const unjudged = new Set(unknown.map(nameOfRow)).size;
  const scope = `${counted(checked.workloads, "workload")} on ${counted(checked.nodes, "node")}`;
  return [
    findings.length > 0
      ? `${counted(findings.length, "finding")} among ${scope}: ${listed(tallies)}.`
      : `No finding among ${scope}.`,
    unjudged > 0 && `${counted(unjudged, "workload")} could not be judged in full.`,
    silenced.length > 0 && `The policy accepts ${counted(silenced.length, "finding")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function nameOfRow({ kind, namespace, name }: RowName): string {
  return `${kind} ${namespace}/${name}`;
}

/** The command that shows these changes, which are in their URL form. */
export function whatIfCommand(changes: readonly string[]): string {
  const flags = changes.flatMap((change) => [`--${change.split(":", 1)}`, change.slice(change.indexOf(":") + 1)]);
  return shellLine("podfit", "whatif", ...flags);
}

/** The entry of a policy file that silences this finding and no other. */
export function acceptanceOf({ rule, kind, namespace, name }: Finding): string {
  return printYaml({ accepted: [{ rule, kinds: [kind], namespaces: [namespace], names: [name], reason: "" }] });
}
