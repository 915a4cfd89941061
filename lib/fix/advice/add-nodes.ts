import { sumBy } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import type { Cluster } from "@/lib/cluster/cluster";
import { localCluster } from "@/lib/cluster/local-cluster";
import type { Pool } from "@/lib/cluster/pools/pool";
import { lacksOnlyRoom } from "@/lib/diagnose/actor";
import type { Cause } from "@/lib/diagnose/cause";
import { isNodeKey } from "@/lib/diagnose/volume-ties";
import { unbound } from "@/lib/k8s/pods";
import { zoneOf } from "@/lib/simulate/scale-up/likeness";
import { scalablePools } from "@/lib/simulate/scale-up/scalable-pools";
import { type Backlog, backlogWith } from "../backlog/backlog";
import { backlogNote, describeBacklog, forBacklog } from "../backlog/words";
import { addPoolNodes, CLOUD_NOTE, type Growth, type Places } from "../plan/node-pool";
import { type FixPlan, planOf, platformRequest } from "../plan/plan";
import { type Action, kubectl, withUndo } from "../plan/steps";
import { nameOf } from "../plan/target";
import { COST } from "../search/costs";
import { type AdviceContext, type Adviser, platformTask } from "./adviser";
import { type NodeCount, type NodeNeed, nodesNeeded } from "./node-count";

function whyMoreNodes(cause: Cause): string | undefined {
  switch (cause.code) {
    case "full":
      return `no node that it may use has enough free ${cause.resource}`;
    case "pod-slots":
      return "every node that it may use runs as many pods as it can";
    case "anti-affinity":
    case "repelled":
      return "anti-affinity rules out every node that it may use";
    case "port-taken":
      return `host port ${cause.ports[0]?.port} is taken on every node that it may use`;
    case "spread":
      return `its spread over ${cause.skew.constraint.topologyKey} leaves it no node with room`;
    case "partner-out-of-reach":
      return lacksOnlyRoom(cause.closed) ? "the nodes near the pods that it must join are full" : undefined;
    case "volume-stranded":
      if (isNodeKey(cause.key)) return undefined;
      return `claim ${cause.claim} is tied to ${cause.values.join(" or ")}, where no node can take the pod`;
    case "label-nowhere":
      return zonesNamed(cause).length > 0 ? "it selects a zone that has no node" : undefined;
    case "volume":
      return cause.reason.code === "volume-limit" ? "its nodes can attach no more volumes" : undefined;
    default:
      return undefined;
  }
}

/** Zones that the pod needs, in which the pool may have no node yet. */
function zonesNamed(cause: Cause): string[] {
  if (cause.code === "volume-stranded") return cause.key.endsWith("/zone") ? cause.values : [];
  if (cause.code === "spread") return cause.skew.constraint.topologyKey.endsWith("/zone") ? cause.closed.domains : [];
  const requirements = cause.code === "label-nowhere" ? cause.requirements : [];
  return requirements.flatMap(({ key, operator, values = [] }) =>
    key.endsWith("/zone") && operator === "In" ? values : [],
  );
}

function growth(cluster: Cluster, pool: Pool, places: Places): Growth {
  const count = sumBy(places, ([, nodes]) => nodes);
  const elsewhere = places.some(([zone]) => zone && pool.nodes.some(({ labels }) => zoneOf(labels) !== zone));
  const [group] = scalablePools(cluster).find(({ name }) => name === pool.name)?.groups ?? [];
  const scalable = !elsewhere && (group?.manager === "cluster-api" || group?.manager === "openshift");
  const scale = (more: number): Action[] =>
    scalable ? [kubectl("scale", group.source, `--replicas=${pool.nodes.length + more}`)] : [];
  return addPoolNodes(pool, places) ?? { steps: scale(count).map((step) => withUndo(step, ...scale(0))), count };
}

function addsPool(step: Action): boolean {
  return step.type === "node-pool" && step.change.verb === "add-in-zone" && step.pool.platform !== "gke";
}

function inZones(byZone: NodeCount["byZone"]): string {
  if (byZone.length <= 1) return byZone.map(([zone]) => ` in ${zone}`).join("");
  return ` (${byZone.map(([zone, count]) => `${count} in ${zone}`).join(", ")})`;
}

const TRIAL_NOTE = "In a trial with nodes like the pool's own, every replica found a place.";

/** The most nodes that Kubernetes supports in one cluster. */
const MOST_NODES = 5000;

/** `blocked` and `why` go into the request to the platform team. */
function addingPlan(
  cluster: Cluster,
  pool: Pool,
  { count, byZone, isBalanced }: NodeCount,
  note: string,
  blocked: string,
  why: string,
): FixPlan {
  const { name } = pool;
  const places = isBalanced || byZone.length === 0 ? [[undefined, count] as const] : byZone;
  const { steps, count: added } = growth(cluster, pool, places);
  const wish = `${counted(added, "node")} to pool ${name}${added === count ? inZones(byZone) : ""}`;
  const renaming = `This provider needs a pool for each zone. A pod that selects ${name} by name must select the new pool too.`;
  const tooMany = `Kubernetes supports up to ${counted(MOST_NODES, "node")} in a cluster, so there is no command for this. Add fewer, and let the rest wait or run elsewhere.`;
  const isTooMany = cluster.nodes.length + added > MOST_NODES;
  return planOf({
    title: `Add ${wish}`,
    target: { kind: "NodePool", name },
    steps: isTooMany ? [] : steps,
    pool: name,
    poolsAfter: [name],
    newNodes:
      added === count && byZone.length > 0 ? byZone.map(([zone, count]) => ({ zone, count })) : [{ count: added }],
    notes: steps.length > 0 && !isTooMany ? [note, CLOUD_NOTE] : [note],
    alsoNeeds: isTooMany ? [tooMany] : steps.some(addsPool) ? [renaming] : [],
    ...platformRequest(`add ${wish}`, blocked, why),
  });
}

export function addNodesFix(context: AdviceContext, need: NodeNeed, why: string): FixPlan | undefined {
  const needed = nodesNeeded(context, need);
  return needed && addingPlan(context.cluster, need.pool, needed, TRIAL_NOTE, nameOf(context.target.ref), why);
}

/** Nodes for one workload of a backlog would go to whichever pods come first, so the plan is for all of them. */
function backlogFix(cluster: Cluster, backlog: Backlog): FixPlan {
  const { pool, zone, nodes } = backlog;
  const needed: NodeCount = { count: nodes, byZone: zone ? [[zone, nodes]] : [], isBalanced: !zone };
  const why = "no node that they may use has room";
  return forBacklog(addingPlan(cluster, pool, needed, backlogNote(backlog), describeBacklog(backlog), why), backlog);
}

export const moreNodes: Adviser = (cause, context) => {
  const { cluster, target, pool, otherPools = [] } = context;
  const why = whyMoreNodes(cause);
  // The nodes of a local cluster share one machine, so another node adds no cpu or memory.
  const local = localCluster(cluster);
  if (!why || !pool || (local && (cause.code === "full" || !local.canAddNodes))) return [];
  const cost = cause.code === "label-nowhere" ? COST.reshapePool : COST.addNodes;
  const need = { pod: unbound(target.subject.pod), placement: target.before, zones: zonesNamed(cause) };
  const fixes = [pool, ...otherPools].flatMap((each, rank) => {
    const backlog = backlogWith(cluster, each, target);
    const fix = backlog
      ? cluster.memo(backlog, () => backlogFix(cluster, backlog))
      : addNodesFix(context, { ...need, pool: each }, why);
    return fix ? [{ cost: cost + rank / 100, plans: [fix] }] : [];
  });
  const isFull = cause.code === "full" || cause.code === "pod-slots";
  const isPicky = isFull && cause.scope.narrowed && !cause.scope.isFixed && !cause.scope.tie;
  if (fixes.length > 0 || !isPicky || target.ref.kind === "DaemonSet") return fixes;
  const notes = ["Most nodes of the pool lack the labels that the pod selects, so a plain resize may not help."];
  const draft = { target: { kind: "NodePool", name: pool.name }, pool: pool.name, notes };
  return platformTask(context, cost, `add a node to pool ${pool.name} that the pod's selector matches`, why, draft);
};
