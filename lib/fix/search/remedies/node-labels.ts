import type { Pool } from "@/lib/cluster/pools/pool";
import { nodeRequirements } from "@/lib/diagnose/near-misses/labels";
import { nodesMeeting } from "@/lib/diagnose/node-facts";
import {
  ARCH_LABEL,
  formatRequirement,
  INSTANCE_TYPE_LABEL,
  isEmptyTerm,
  matchesRequirement,
  matchesValue,
  OS_LABEL,
  REGION_LABEL,
  requiredNodeAffinity,
  selectsNode,
  ZONE_LABEL,
} from "@/lib/k8s/selectors";
import type { NodeSelectorTerm, Requirement } from "@/lib/k8s/types/meta";
import type { PodSpec } from "@/lib/k8s/types/pod";
import type { NodeRequirement } from "@/lib/scheduler/plugins/node-affinity/reasons";
import type { ReasonOf } from "@/lib/scheduler/reasons";
import {
  preferring,
  REQUIRED,
  selecting,
  unlessEmpty,
  withAffinity,
  withoutSelector,
  withSpec,
} from "../../plan/spec-edits";
import { COST } from "../costs";
import type { Obstacle, Remedy, WorkloadEdit } from "../remedy";

/** Labels for which another value is a sensible stand-in. `disk=hdd` is none for `disk=ssd`. */
const PLACES = [ZONE_LABEL, REGION_LABEL, INSTANCE_TYPE_LABEL];

const PLATFORM_LABELS = [OS_LABEL, ARCH_LABEL].flatMap((key) => [key, `beta.${key}`]);

function withTerms(spec: PodSpec, terms: NodeSelectorTerm[]): PodSpec {
  const required = terms.length > 0 ? { nodeSelectorTerms: terms } : undefined;
  return withAffinity(spec, "nodeAffinity", { [REQUIRED]: required });
}

/** Gives a requirement other values or, with none, removes it. */
function rewritten(spec: PodSpec, requirement: NodeRequirement, values?: string[]): PodSpec {
  const { source, key, term: position } = requirement;
  if (source === "nodeSelector") {
    const [value] = values ?? [];
    return value === undefined ? withoutSelector(spec, key) : selecting(spec, { [key]: value });
  }
  const terms = requiredNodeAffinity(spec)?.nodeSelectorTerms ?? [];
  const index = position?.index ?? 0;
  const old = terms[index];
  if (!old?.[source]) return spec;
  const rewrite = (item: Requirement): Requirement[] =>
    formatRequirement(item) !== formatRequirement(requirement) ? [item] : values ? [{ ...item, values }] : [];
  const term = { ...old, [source]: unlessEmpty(old[source].flatMap(rewrite)) };
  // A term that asks for nothing would match no node. What it means is that any node will do.
  return withTerms(spec, isEmptyTerm(term) ? [] : terms.with(index, term));
}

/** The spec without the requirements that shut it out of a pool. One on the platform stays: the image needs it. */
export function admittedTo(pool: Pool, spec: PodSpec): { spec: PodSpec; dropped: string[] } {
  if (pool.nodes.some((node) => selectsNode(spec, node))) return { spec, dropped: [] };
  const shutsOut = (requirement: NodeRequirement): boolean =>
    !PLATFORM_LABELS.includes(requirement.key) &&
    !pool.nodes.some(({ name, labels }) =>
      requirement.source === "matchFields" ? matchesValue(requirement, name) : matchesRequirement(requirement, labels),
    );
  const unmet = nodeRequirements(spec).filter(shutsOut);
  return { spec: unmet.reduce((edited, each) => rewritten(edited, each), spec), dropped: unmet.map(formatRequirement) };
}

function substitute(
  reason: ReasonOf<"requirement-unmet">,
  { pool, placement }: Obstacle,
  exists: boolean,
): WorkloadEdit[] {
  const { requirement, found } = reason;
  const { key, operator, source, values = [] } = requirement;
  const [value] = found;
  const namesPool = Object.hasOwn(pool.selector ?? {}, key);
  if (operator !== "In" || source === "matchFields" || value === undefined) return [];
  if (!namesPool && !PLACES.includes(key)) return [];
  const widens = exists && source !== "nodeSelector";
  const spec = rewritten(placement.template.spec, requirement, widens ? [...values, value] : [value]);
  const old = formatRequirement(requirement);
  return [
    {
      id: `select ${key}=${value}`,
      title: widens ? `Allow ${key}=${value} too` : `Select ${key}=${value} instead of ${values.join(" or ")}`,
      cost: COST.replaceSelector,
      after: withSpec(placement, spec),
      pool: namesPool && !widens ? pool.name : undefined,
      weakens: `The pod ${widens ? "may run" : "runs"} on nodes without ${old}.`,
    },
  ];
}

function relax({ requirement }: ReasonOf<"requirement-unmet">, { placement, target }: Obstacle): WorkloadEdit {
  const { key, operator, values, source } = requirement;
  const without = rewritten(placement.template.spec, requirement);
  const preference = { [source === "matchFields" ? source : "matchExpressions"]: [{ key, operator, values }] };
  const old = formatRequirement(requirement);
  if (target.ref.kind === "DaemonSet") {
    // A DaemonSet has no preferences: it would run on every node that is left.
    const weakens = `It also runs on every node without ${old}.`;
    const after = withSpec(placement, without);
    return { id: `drop ${key}`, title: `Stop requiring ${old}`, cost: COST.otherTeam + 1, after, weakens };
  }
  return {
    id: `prefer ${key}`,
    title: `Prefer ${old} instead of requiring it`,
    cost: COST.replaceSelector + 2,
    after: withSpec(placement, preferring(without, preference)),
    weakens: `The pod may run on nodes without ${old}.`,
  };
}

function isWritten(spec: PodSpec, requirement: NodeRequirement): boolean {
  if (requirement.source === "nodeSelector") return Object.hasOwn(spec.nodeSelector ?? {}, requirement.key);
  return rewritten(spec, requirement) !== spec;
}

/** Selects what the nodes do have, or turns the requirement into a preference. */
export const reselectNodes: Remedy = (reason, obstacle) => {
  const { cluster, placement } = obstacle;
  const { spec } = placement.template;
  if (reason.code === "empty-affinity-term") {
    const terms = requiredNodeAffinity(spec)?.nodeSelectorTerms.filter((term) => !isEmptyTerm(term)) ?? [];
    const title = "Remove the empty node affinity term, which matches no node";
    return [{ id: "empty term", title, cost: COST.correct, after: withSpec(placement, withTerms(spec, terms)) }];
  }
  if (reason.code !== "requirement-unmet" || !isWritten(spec, reason.requirement)) return [];
  const { key } = reason.requirement;
  const exists = nodesMeeting(cluster, reason.requirement).length > 0;
  const platform = PLATFORM_LABELS.includes(key);
  const extra = platform ? COST.otherPlatform : exists ? COST.leavePool : 0;
  const alsoNeeds = platform ? `The images must be built for ${key}=${reason.found.join(", ")}.` : undefined;
  const edits = [...substitute(reason, obstacle, exists), relax(reason, obstacle)];
  return edits.map((edit) => ({ ...edit, cost: edit.cost + extra, alsoNeeds }));
};
