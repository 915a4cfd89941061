import type { Cause } from "@/lib/causes/cause";
import { judge } from "@/lib/engine/judge";
import { freshNode } from "@/lib/growth/fresh-node";
import { growablePools } from "@/lib/growth/growable-pools";
import { zoneOf } from "@/lib/growth/likeness";
import { type NodePlan, plansOf } from "@/lib/growth/node-plans";
import { groupBy, maxBy, unique } from "@/lib/k8s/collections";
import { unbound } from "@/lib/k8s/pods";
import { amountOf } from "@/lib/k8s/quantity";
import { selectsNode } from "@/lib/k8s/selectors";
import type { Cluster } from "@/lib/model/cluster";
import type { Pool } from "@/lib/model/pools/pool";
import { COST } from "../costs";
import { counted } from "../phrases";
import { tryPlacement } from "../trial";
import { kubectl } from "../writing/kubectl";
import { type Adviser, advise, askPlatform, type Consultation } from "./adviser";
import { CLOUD_NOTE, cloudOf } from "./clouds";

const MOST_ROUNDS = 5;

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
      return `host port ${cause.port.port} is taken on every node that it may use`;
    case "spread":
      return `its spread over ${cause.skew.constraint.topologyKey} leaves it no node with room`;
    case "volume-stranded":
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

function addNodes(cluster: Cluster, plans: NodePlan[], count: number): string[] {
  return Array.from({ length: count }, (_, index) => {
    const name = `new-node-${index + 1}`;
    for (const object of freshNode(cluster, plans[index % plans.length] as NodePlan, name).objects) cluster.put(object);
    return name;
  });
}

/** For each zone, the largest kind of node that the pod selects, and which of those would take it. */
function usefulPlans(
  { cluster, editable }: Consultation,
  pool: Pool,
  zones: string[],
): { all: NodePlan[]; useful: NodePlan[] } {
  const pod = unbound(editable.subject.pod);
  const plans = [undefined, ...zones].flatMap((zone) => plansOf(cluster, pool, zone));
  const appeal = ({ labels, machine }: NodePlan): number =>
    selectsNode(pod.spec, { labels }) ? amountOf("cpu", machine.allocatable.cpu) : -1;
  const all = [...groupBy(plans, ({ labels }) => zoneOf(labels)).values()].flatMap(
    (alike) => maxBy(alike, appeal) ?? [],
  );
  const useful = all.filter((plan) =>
    cluster.suppose(() => {
      const node = cluster.node(addNodes(cluster, [plan], 1)[0] as string);
      return node !== undefined && judge(cluster, pod).outcome(node) !== "fail";
    }),
  );
  return { all, useful };
}

/** The fewest such nodes with which every replica has a place. */
function nodesNeeded({ cluster, editable }: Consultation, plans: NodePlan[]): number | undefined {
  const missingWith = (count: number): number =>
    cluster.suppose(() => {
      addNodes(cluster, plans, count);
      return (
        tryPlacement(cluster, editable, editable.before, undefined, ({ standstill }) => standstill.missing).halted ?? 0
      );
    });
  const atFirst = missingWith(0);
  for (let count = 1, round = 0; round < MOST_ROUNDS; round++) {
    const missing = missingWith(count);
    if (missing === 0) return count;
    if (missing >= atFirst) return undefined;
    count = Math.max(count + 1, Math.floor((count * atFirst) / (atFirst - missing)));
  }
  return undefined;
}

function growCommand(cluster: Cluster, pool: Pool, count: number, zone: string | undefined): string | undefined {
  const cloud = cloudOf(pool);
  const size = pool.nodes.length + count;
  const elsewhere = zone !== undefined && pool.nodes.some(({ labels }) => zoneOf(labels) !== zone);
  if (cloud) return elsewhere ? cloud.addInZone(zone, count) : cloud.resize(size);
  const [group] = growablePools(cluster).find(({ name }) => name === pool.name)?.groups ?? [];
  const scalable = group?.manager === "cluster-api" || group?.manager === "openshift";
  return scalable && !elsewhere ? kubectl("scale", group.source, `--replicas=${size}`) : undefined;
}

/** More nodes like the pool's own, but only where a trial shows that they would help. */
export const moreNodes: Adviser = (cause, consultation) => {
  const { cluster, editable, pool } = consultation;
  const why = whyMoreNodes(cause);
  if (!why || !pool || editable.target.kind === "DaemonSet") return [];
  const { all, useful } = usefulPlans(consultation, pool, zonesNamed(cause));
  const count = useful.length > 0 ? nodesNeeded(consultation, useful) : undefined;
  if (!count) return [];
  const zones =
    useful.length < all.length ? unique(useful.slice(0, count).flatMap(({ labels }) => zoneOf(labels) ?? [])) : [];
  const wish = `${counted(count, "node")} to pool ${pool.name}${zones.length > 0 ? ` in ${zones.join(" and ")}` : ""}`;
  const commands = (zones.length > 0 ? zones : [undefined]).flatMap(
    (zone) => growCommand(cluster, pool, Math.ceil(count / Math.max(1, zones.length)), zone) ?? [],
  );
  const command = unique(commands).join(" &&\n");
  const renamed = /create-nodegroup|nodepool add/.test(command);
  return [
    advise(cause.code === "label-nowhere" ? COST.reshapePool : COST.addNodes, {
      title: `Add ${wish}`,
      target: { kind: "NodePool", name: pool.name },
      command,
      pool: pool.name,
      poolsAfter: [pool.name],
      notes: [
        "In a trial with nodes like the pool's own, every replica found a place.",
        ...(command ? [CLOUD_NOTE] : []),
      ],
      alsoNeeds: renamed
        ? [
            `This provider needs a pool for each zone. A pod that selects ${pool.name} by name must select the new pool too.`,
          ]
        : [],
      ...askPlatform(consultation, `add ${wish}`, why),
    }),
  ];
};
