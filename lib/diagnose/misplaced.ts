import { maxBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { controllerRef } from "@/lib/cluster/ownership";
import { platformOf } from "@/lib/cluster/platform-taints";
import type { Pool } from "@/lib/cluster/pools/pool";
import type { Subject } from "@/lib/cluster/subject";
import { isDeliberate, taintKind } from "@/lib/cluster/taint-kinds";
import { isFinished } from "@/lib/k8s/pods";
import { matchesNodeTerm } from "@/lib/k8s/selectors";
import { matchesTaint, tolerates } from "@/lib/k8s/tolerations";
import type { Taint } from "@/lib/k8s/types/node";
import type { Pod } from "@/lib/k8s/types/pod";
import type { SchedulingCycle } from "@/lib/scheduler/cycle";
import type { FilterReason, FilterResult } from "@/lib/scheduler/filter-result";
import type { PluginName } from "@/lib/scheduler/plugins/registry";
import { isFailure } from "@/lib/scheduler/status";
import { admits, type PolicyBreach, policyBreach, policyPools } from "./policy";

/** `pool` is the pool to pin it to. */
export type Misplacement =
  /** It tolerates the taint that reserves `pool`, but nothing holds it there. `elsewhere` are the other pools open to it. */
  | { code: "runs-elsewhere" | "could-run-elsewhere"; pool: Pool; taint: Taint; elsewhere: string[] }
  /** It runs, or could land, outside the pools of `--policy`. */
  | ({ code: "outside-policy"; pool: Pool } & PolicyBreach)
  /** Its node or its neighbours have changed since it was placed. */
  | { code: "no-longer-passes"; pool: Pool; filterReasons: FilterReason[] };

export interface Reserved {
  pool: Pool;
  taint: Taint;
}

/** Rules about where a pod belongs. Room and skew change all day, and mean nothing for a pod that already runs. */
const LASTING_RULES: PluginName[] = ["TaintToleration", "NodeAffinity", "InterPodAffinity"];

/** Tolerating spot nodes, the control plane or another architecture says "may", never "should". */
function reserves(taint: Taint): boolean {
  const isPlatform = /(^|[/.])(arch|os)$/.test(taint.key);
  return !isPlatform && !platformOf(taint) && ["dedicated", "system", "hardware"].includes(taintKind(taint));
}

/** A pool has a taint if most of its nodes do. */
function taintedPools(cluster: Cluster): Reserved[] {
  const find = (): Reserved[] =>
    cluster.pools.flatMap((pool) => {
      const taints = pool.nodes.flatMap((node) => node.taints.filter(isDeliberate));
      const distinct = [...new Map(taints.map((taint) => [`${taint.key}=${taint.value}`, taint])).values()];
      const count = ({ key, value }: Taint): number =>
        taints.filter((each) => each.key === key && each.value === value).length;
      return distinct.filter((taint) => count(taint) * 2 > pool.nodes.length).map((taint) => ({ pool, taint }));
    });
  return cluster.memo(taintedPools, find, ["Node"]);
}

function reservedPools(cluster: Cluster): Reserved[] {
  return cluster.memo(reservedPools, () => taintedPools(cluster).filter(({ taint }) => reserves(taint)), ["Node"]);
}

/** A blanket toleration has no key, and singles out no pool. */
function toleratedPools(cluster: Cluster, { spec: { tolerations = [], containers } }: Pod): Reserved[] {
  if (tolerations.some(({ key, operator }) => !key && operator === "Exists")) return [];
  // Admission adds a toleration for each device that a pod asks for.
  const isDefault = ({ key }: Taint): boolean => containers.some(({ resources }) => resources?.limits?.[key]);
  return reservedPools(cluster).filter(
    ({ taint }) => tolerations.some((toleration) => matchesTaint(toleration, taint)) && !isDefault(taint),
  );
}

/** A cheap test that is false for most pods, and never for a misplaced one. */
export function mayBeMisplaced(cluster: Cluster, pod: Pod): boolean {
  const node = cluster.node(pod.spec.nodeName ?? "");
  const controller = controllerRef(pod)?.kind;
  if (!node || isFinished(pod) || controller === "Node") return false;
  if (policyBreach(cluster, pod)) return true;
  if (controller === "DaemonSet") return false;
  const { podAffinity, podAntiAffinity } = pod.spec.affinity ?? {};
  const hasNeighbourRules = [podAffinity, podAntiAffinity].some(
    (rules) => rules?.requiredDuringSchedulingIgnoredDuringExecution?.length,
  );
  return hasNeighbourRules || !admits(pod.spec, node) || toleratedPools(cluster, pod).length > 0;
}

function prefers({ spec }: Pod, node: NodeInfo): boolean {
  const preferences = spec.affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
  return preferences.some(({ preference }) => matchesNodeTerm(preference, node));
}

/** Filters nodes only until one of each pool passes. */
export function unpinned(cycle: SchedulingCycle, node: NodeInfo): Misplacement | undefined {
  const { cluster, pod } = cycle;
  const own = cluster.poolOf(node);
  const open = toleratedPools(cluster, pod).filter(({ pool }) => pool.nodes.some((each) => admits(pod.spec, each)));
  const home = open.find(({ pool }) => pool === own);
  const reserved =
    home ??
    maxBy(
      open,
      ({ pool, taint }) =>
        Number(pool.nodes.some((each) => prefers(pod, each))) * 2 + Number(taintKind(taint) === "dedicated"),
    );
  if (!reserved) return undefined;
  const isOpen = (each: NodeInfo): boolean => each === node || cycle.statusOn(each) === "pass";
  const outside = cluster.pools.filter((pool) => !open.some((each) => each.pool === pool) && pool.nodes.some(isOpen));
  const prefersOutside = (): boolean => outside.some(({ nodes }) => nodes.some((each) => prefers(pod, each)));
  // Whoever wrote a preference for the pool chose to let the pod leave it.
  if (outside.length === 0 || (home && prefers(pod, node) && !prefersOutside())) return undefined;
  const elsewhere = outside.map(({ name }) => name);
  return { code: home ? "could-run-elsewhere" : "runs-elsewhere", ...reserved, elsewhere };
}

function isLasting(filter: PluginName, { spec }: Pod, node: NodeInfo): boolean {
  return LASTING_RULES.includes(filter) && (filter === "InterPodAffinity" || !admits(spec, node));
}

export function hasDrifted({ filters, pod }: SchedulingCycle, node: NodeInfo): boolean {
  return filters.some((filter) => isLasting(filter.name, pod, node) && isFailure(filter.statusOn(node)));
}

function drifted(filterResult: FilterResult, node: NodeInfo): Misplacement | undefined {
  const { cluster, pod, feasible } = filterResult;
  if (!hasDrifted(filterResult, node)) return undefined;
  const own = cluster.poolOf(node);
  const refuge = own.nodes.find((each) => filterResult.outcome(each) === "pass") ?? feasible[0] ?? node;
  const filterReasons = filterResult.reasonsOn([node]).filter(({ filter }) => isLasting(filter, pod, node));
  return { code: "no-longer-passes", pool: cluster.poolOf(refuge), filterReasons };
}

/** Why a bound pod is, or may end up, where it was not meant to run. `filterResult` is for the pod lifted off its node. */
export function misplacement({ pod, workload }: Subject, filterResult: FilterResult): Misplacement | undefined {
  const { cluster } = filterResult;
  const node = cluster.node(pod.spec.nodeName ?? "");
  if (!node || !mayBeMisplaced(cluster, pod)) return undefined;
  const pools = policyPools(cluster, pod, workload);
  if (!pools[0]) return drifted(filterResult, node) ?? unpinned(filterResult, node);
  const breach = policyBreach(cluster, pod, workload);
  const pool = pools.find((each) => each === cluster.poolOf(node)) ?? pools[0];
  return breach ? { code: "outside-policy", pool, ...breach } : drifted(filterResult, node);
}

/** The tainted pools that a running pod may use, of whatever kind, if nothing holds it to them. */
export function unheldPools(cluster: Cluster, { pod, workload }: Subject): Reserved[] {
  const controller = controllerRef(pod)?.kind;
  if (!pod.spec.tolerations || controller === "DaemonSet" || controller === "Node") return [];
  if (policyPools(cluster, pod, workload).length > 0) return [];
  const isOpen = ({ nodes }: Pool): boolean => nodes.some((node) => admits(pod.spec, node));
  const tolerated = taintedPools(cluster).filter(
    ({ pool, taint }) => tolerates(pod.spec.tolerations, taint) && isOpen(pool),
  );
  const distinct = [...new Map(tolerated.map((each) => [each.pool, each])).values()];
  // Pools that share one taint, such as a spot pool for each zone, are one place to the pod.
  const isElsewhere = (pool: Pool): boolean =>
    isOpen(pool) && !tolerated.some((each) => each.pool === pool && each.taint.key === distinct[0]?.taint.key);
  return distinct.length > 0 && cluster.pools.some(isElsewhere) ? distinct : [];
}

/** False for a pod that is on its pool, and only could land elsewhere the next time. */
export function hasStrayed({ pool, misplacement }: { pool: string; misplacement: Misplacement }): boolean {
  return misplacement.code === "outside-policy"
    ? !misplacement.allowed.includes(pool)
    : misplacement.code !== "could-run-elsewhere";
}
