import { groupBy, unique } from "@/lib/base/collections";
import { amountOf } from "@/lib/k8s/quantity";
import { INSTANCE_TYPE_LABEL } from "@/lib/k8s/selectors";
import { formatTaint } from "@/lib/k8s/tolerations";
import type { Taint } from "@/lib/k8s/types/node";
import type { NodeInfo } from "../node-info";
import { taintKind } from "../taint-kinds";

const ROLE_PREFIX = "node-role.kubernetes.io/";
const GIB = 2 ** 30;

function rolesOf({ labels }: NodeInfo): string[] {
  const roles = Object.keys(labels)
    .filter((key) => key.startsWith(ROLE_PREFIX))
    .map((key) => key.slice(ROLE_PREFIX.length));
  if (roles.includes("control-plane") || roles.includes("master")) return ["control-plane"];
  const special = [labels["eks.amazonaws.com/compute-type"], labels["kubernetes.io/os"] === "windows" && "windows"];
  return [...roles, ...special].filter((role): role is string => Boolean(role) && role !== "worker").sort();
}

/** A cordon or a passing fault must not move a node to another pool. */
export function lastingTaints({ taints }: NodeInfo): Taint[] {
  return taints.filter((taint) => taintKind(taint) !== "symptom");
}

function taintWord(taint: Taint): string {
  const kind = taintKind(taint);
  if (kind === "control-plane" || kind === "system") return kind;
  const isFlag = !taint.value || /^(true|yes|present|\d+)$/i.test(taint.value);
  return isFlag ? taint.key.slice(taint.key.lastIndexOf("/") + 1) : (taint.value ?? "");
}

function sizeOf({ labels, object: { status } }: NodeInfo): string {
  const { cpu, memory } = status?.capacity ?? status?.allocatable ?? {};
  // Equal machines report slightly different memory, so sizes are rounded to a few steps per doubling.
  const gib = Math.max(1, amountOf("memory", memory) / GIB);
  const step = Math.max(1, 2 ** Math.floor(Math.log2(gib) - 2));
  const measured = `${Math.round(amountOf("cpu", cpu) / 1000)}cpu-${Math.round(gib / step) * step}gi`;
  const type = labels[INSTANCE_TYPE_LABEL];
  // k3s and RKE2 put their own name where a cloud puts the machine type.
  return type && !/^(k3s|rke2)$/.test(type) ? type : measured;
}

/** Equal for nodes with the same roles, taints and size. */
export function likenessOf(node: NodeInfo): string {
  return JSON.stringify([rolesOf(node), lastingTaints(node).map(formatTaint).sort(), sizeOf(node)]);
}

function purposeOf(node: NodeInfo): string {
  return unique([...rolesOf(node), ...lastingTaints(node).map(taintWord).sort()]).join("-") || "worker";
}

/** A readable name for each likeness among these nodes. The size is named only where it tells groups apart. */
export function nameLikenesses(nodes: readonly NodeInfo[]): Map<string, string> {
  const examples = new Map(nodes.map((node) => [likenessOf(node), node]));
  const names = new Map<string, string>();
  for (const [purpose, groups] of groupBy(examples, ([, node]) => purposeOf(node))) {
    for (const [likeness, node] of groups)
      names.set(likeness, groups.length > 1 ? `${purpose}-${sizeOf(node)}` : purpose);
  }
  return names;
}
