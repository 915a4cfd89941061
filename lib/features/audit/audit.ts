import { noSuch } from "@/lib/base/did-you-mean";
import { code } from "@/lib/base/prose";
import type { Steps } from "@/lib/base/steps";
import type { Cluster } from "@/lib/cluster/cluster";
import { matchesWorkload } from "@/lib/cluster/policy";
import { formatRowId, type RowName } from "@/lib/features/matrix/row-id";
import { zoneNames } from "@/lib/simulate/changes/targets";
import { type Audit, RULE_NAMES, type RuleName } from "./finding";
import { byHarm, Ledger } from "./ledger";
import { isLarge } from "./rule";
import { RULES } from "./rules/all";
import { type Audited, auditedWorkloads, sampleOf } from "./workloads";

export interface AuditOptions {
  /** It narrows what is reported, and never who occupies the nodes. */
  namespace?: string;
  /** Only these rows are reported. */
  rows?: readonly string[];
  rules?: readonly RuleName[];
}

const EVERY_RULE = "*";

export function ruleNamed(name: string): RuleName {
  const rule = RULE_NAMES.find((each) => each === name);
  if (!rule) throw noSuch("audit rule", name, RULE_NAMES);
  return rule;
}

function caveats(cluster: Cluster, rules: readonly RuleName[]): string[] {
  const zones = zoneNames(cluster);
  const warnings = [
    cluster.gap("Node") && "Nodes could not be read, so no failure was tried.",
    cluster.gap("Pod") && "Not all pods could be read, so there may be more findings and less room.",
    rules.includes("drain") &&
      cluster.gap("PodDisruptionBudget") &&
      "Disruption budgets could not be read, so one may stop a drain.",
    rules.includes("zone-loss") &&
      zones.length === 1 &&
      `Every node is in ${code(zones[0] ?? "")}, so nothing would survive the loss of that zone.`,
  ];
  return warnings.flatMap((warning) => warning || []);
}

/** Tries every rule's failures, one in each step. The cluster may change between the steps. */
export function* auditSteps(
  cluster: Cluster,
  { namespace, rows, rules = RULE_NAMES }: AuditOptions = {},
): Steps<Audit> {
  const accepted = cluster.options.policy?.accepted ?? [];
  for (const { rule } of accepted) if (rule !== EVERY_RULE) ruleNamed(rule);
  const isShown = (each: Audited): boolean =>
    (namespace ?? each.namespace) === each.namespace && (rows?.includes(each.row) ?? true);
  const workloads = new Map([...auditedWorkloads(cluster)].filter(([, each]) => isShown(each)));
  const scope = { workloads, nodes: cluster.nodes.map(({ name }) => name), rough: isLarge(cluster) };
  const ledgers = rules.map((rule) => new Ledger(rule));
  const scenarios = ledgers.map((ledger) => RULES[ledger.rule].scenarios(cluster, scope, ledger));
  const tried = rules.filter((_, index) => scenarios[index]?.length);
  const steps = scenarios.flat();
  for (const [done, scenario] of steps.entries()) {
    yield { done, total: steps.length };
    scenario();
  }

  function reasonToAccept(found: RowName & { rule: RuleName }): string | undefined {
    const forRule = accepted.filter(({ rule }) => rule === found.rule || rule === EVERY_RULE);
    if (forRule.length === 0) return undefined;
    const { pod, workload } = sampleOf(cluster, workloads.get(formatRowId(found)) as Audited);
    // Another controller's pods go by that controller's name, which the pod alone does not tell.
    const named = workload ? pod : { ...pod, metadata: { ...pod.metadata, name: found.name } };
    return forRule.find((each) => matchesWorkload(cluster, each, named, workload))?.reason;
  }

  const all = ledgers
    .flatMap((ledger) => ledger.findings(RULES[ledger.rule].others))
    .sort(byHarm)
    .map((finding) => ({ finding, reason: reasonToAccept(finding) }));
  return {
    findings: all.flatMap(({ finding, reason }) => (reason === undefined ? finding : [])),
    silenced: all.flatMap(({ finding, reason }) => (reason === undefined ? [] : { ...finding, reason })),
    unknown: ledgers.flatMap((ledger) => ledger.unjudged()).filter((each) => reasonToAccept(each) === undefined),
    checked: { workloads: workloads.size, nodes: scope.nodes.length, zones: zoneNames(cluster), rules: tried },
    warnings: caveats(cluster, rules),
  };
}
