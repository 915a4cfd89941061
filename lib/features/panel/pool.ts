import { compareText, groupBy, maxBy, sumBy, unique } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import { code, quote } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { type TaintKind, taintKind } from "@/lib/cluster/taint-kinds";
import { holdersOf } from "@/lib/diagnose/holders";
import { countLabels, isExtendedResource } from "@/lib/diagnose/node-facts";
import type { Column } from "@/lib/features/matrix/columns";
import { formatSelector } from "@/lib/k8s/selectors";
import { formatTaint } from "@/lib/k8s/tolerations";
import type { Labels } from "@/lib/k8s/types/meta";
import type { Taint } from "@/lib/k8s/types/node";
import { amount, amountOfResource } from "@/lib/k8s/words";
import type { Autoscaler, Limit } from "@/lib/simulate/scale-up/node-group";
import { plansOf } from "@/lib/simulate/scale-up/node-plans";
import type { ScalablePool } from "@/lib/simulate/scale-up/scalable-pools";
import { type Capped, capped } from "./capped";
import { type HolderView, holderView } from "./holders";
import { type RoomBar, roomBar } from "./room";
import { byZone, MOST_TILES, type Tile, tileOf } from "./tiles";

/** What a set of nodes offers, and who uses it. */
export interface NodesView {
  nodes: number;
  taints: Capped<{ text: string; kind: TaintKind; nodes: number }>;
  /** `nodes` is how many have the key. */
  labels: Capped<{ key: string; values: string; nodes: number }>;
  /** Absent when not all pods were read, as free room is then unknown. */
  room?: RoomBar[];
  /** The most that one pod could ask for. */
  largestFree?: string;
  tenants: Capped<HolderView>;
}

export interface PoolView extends NodesView {
  name: string;
  isPool: boolean;
  /** The labels that select just this pool. */
  selector?: string;
  scaleUp: string[];
  tiles: Tile[];
}

const MOST_TAINTS = 12;
const MOST_LABELS = 80;
const MOST_TENANTS = 100;

const MANAGER_NAMES: Record<Autoscaler, string> = {
  karpenter: "Karpenter",
  "cluster-api": "Cluster API",
  openshift: "OpenShift's machine API",
  "cluster-autoscaler": "The cluster autoscaler",
};

function marksOf(
  bearers: readonly { labels: Labels; taints: readonly Taint[] }[],
): Pick<NodesView, "taints" | "labels"> {
  const allTaints = bearers.flatMap(({ taints }) => taints);
  const taints = [...groupBy(allTaints, formatTaint)].sort(([, a], [, b]) => b.length - a.length);
  const labels = [...countLabels(bearers.map((bearer) => bearer.labels))].sort(([a], [b]) => compareText(a, b));
  return {
    taints: capped(taints, MOST_TAINTS, ([text, same]) => ({
      text,
      kind: taintKind(same[0] as Taint),
      nodes: same.length,
    })),
    labels: capped(labels, MOST_LABELS, ([key, values]) => ({
      key,
      values: values.size > 4 ? `${values.size} values` : listed([...values.keys()].sort().map(code)),
      nodes: sumBy(values.values(), (bearing) => bearing),
    })),
  };
}

function resourcesOf(nodes: readonly NodeInfo[]): string[] {
  const offered = unique(nodes.flatMap(({ object }) => Object.keys(object.status?.allocatable ?? {})));
  return ["cpu", "memory", ...offered.filter(isExtendedResource).sort(), "pods"];
}

function roomOf(nodes: readonly NodeInfo[]): Pick<NodesView, "room" | "largestFree"> {
  const room = resourcesOf(nodes).map((resource) => {
    const allocatable = sumBy(nodes, (node) => node.allocatable(resource));
    const requested = sumBy(nodes, (node) => node.requested(resource));
    return roomBar(resource, resource, allocatable, requested);
  });
  const most = (resource: string): string =>
    amountOfResource(resource, Math.max(0, maxBy(nodes, (node) => node.free(resource))?.free(resource) ?? 0));
  return {
    room: room.filter(({ allocatable }) => allocatable > 0),
    largestFree: nodes.length > 1 ? `${most("cpu")}, or ${most("memory")}` : undefined,
  };
}

function tenantsOf(cluster: Cluster, nodes: readonly NodeInfo[]): Capped<HolderView> {
  const pods = nodes.flatMap((node) => [...node.pods]);
  // DaemonSets run everywhere, so they say least about a pool.
  const holders = holdersOf(cluster, pods).sort(
    (a, b) => Number(a.kind === "DaemonSet") - Number(b.kind === "DaemonSet"),
  );
  return capped(holders, MOST_TENANTS, (holder) => holderView(holder, counted(holder.pods.length, "pod")));
}

export function nodesView(cluster: Cluster, nodes: readonly NodeInfo[]): NodesView {
  const isRoomKnown = nodes.length > 0 && !cluster.gap("Pod");
  return {
    nodes: nodes.length,
    ...marksOf(nodes),
    ...(isRoomKnown && roomOf(nodes)),
    tenants: tenantsOf(cluster, nodes),
  };
}

function describeLimit({ resource, limit, used, fixed }: Limit): string {
  if (resource !== "nodes") return `${amount(resource, used)} of at most ${amountOfResource(resource, limit)}`;
  return `${used} of ${fixed ? "a fixed" : "at most"} ${counted(limit, "node")}`;
}

function scaleUpOf({ manager, groups }: ScalablePool): string[] {
  const limits = groups.flatMap((group) => group.limits.map(describeLimit));
  const errors = unique(groups.flatMap(({ backoff }) => backoff?.message ?? backoff?.code ?? []));
  return [
    `${MANAGER_NAMES[manager]} adds its nodes.${limits.length > 0 ? ` It uses ${listed(limits)}.` : ""}`,
    ...errors.map((error) => `The last attempt to add one failed: ${quote(error)}.`),
  ];
}

function loadTile(cluster: Cluster, node: NodeInfo): Tile {
  if (cluster.gap("Pod")) return { ...tileOf(node, "free room unknown"), state: "unknown" };
  const share = (resource: string): number => node.requested(resource) / (node.allocatable(resource) || 1);
  const fullest = maxBy(resourcesOf([node]), share) as string;
  return { ...tileOf(node, `${Math.round(share(fullest) * 100)}% of ${fullest} requested`), load: share(fullest) };
}

export function poolView(cluster: Cluster, { name, nodes, pool, scalable }: Column): PoolView {
  const plans = nodes.length === 0 ? scalable?.groups.flatMap((group) => plansOf(cluster, group)) : undefined;
  return {
    name,
    isPool: Boolean(pool ?? scalable),
    selector: pool?.selector && formatSelector({ matchLabels: pool.selector }),
    scaleUp: scalable ? scaleUpOf(scalable) : [],
    tiles: nodes
      .slice(0, MOST_TILES)
      .map((node) => loadTile(cluster, node))
      .sort(byZone),
    ...nodesView(cluster, nodes),
    ...(plans && marksOf(plans)),
  };
}
