import { unique } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import { formatPath, valueAt } from "@/lib/base/json-tree";
import { code, codes } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { poolNames } from "@/lib/diagnose/node-facts";
import { admits } from "@/lib/diagnose/policy";
import { contentOf, type RenderedDocument } from "@/lib/k8s/readers/rendered";
import type { Proof } from "../chart/prove";
import type { WrittenMove } from "./guessed";
import { isAgent } from "./members";
import type { ReleaseWorkload, WorkloadResult } from "./outcome";
import type { Landing } from "./together";

/** Why no chart value can do `what`. Only rendering shows that a chart has none. */
function lacking({ basis, sharedWith, isCutShort }: WrittenMove, what: string): string {
  if (sharedWith.length > 0) return `the value that would ${what} also reaches ${listed(unique(sharedWith))}`;
  return basis === "render" && !isCutShort
    ? `the chart has no value to ${what}`
    : `podfit could not find the value to ${what}`;
}

/** `open` are the nodes that its new selectors and tolerations allow. */
function resultOf(cluster: Cluster, move: WrittenMove & Landing, open: NodeInfo[]): [WorkloadResult, string] {
  const { member, aim, stall } = move;
  const wanted = new Set(aim.nodes);
  const strays = open.filter((node) => !wanted.has(node));
  const reached = open.length - strays.length;
  const elsewhere = `It can also land on ${listed(poolNames(cluster, strays), "or")}`;
  const share = `${open.length} of ${counted(cluster.nodes.length, "node")}`;
  if (isAgent(member) && reached !== wanted.size)
    return ["unmoved", `It stays on ${share}: ${lacking(move, "set its tolerations")}.`];
  if (!isAgent(member) && reached === 0)
    return ["unmoved", `It cannot run on ${aim.pool?.name}: ${lacking(move, "move it")}.`];
  if (stall) return ["stalls", stall];
  if (strays.length > 0) return ["unconfined", `${elsewhere}: ${lacking(move, "select its nodes")}.`];
  return isAgent(member) ? ["agent", `A node agent, on ${share}.`] : ["pinned", `Only on ${aim.pool?.name}.`];
}

export function describeMove(cluster: Cluster, move: WrittenMove & Landing, stays: boolean): ReleaseWorkload {
  const { member, after, paths, basis } = move;
  const open = cluster.nodes.filter((node) => admits(after.template.spec, node));
  const [result, summary] = stays ? (["stays", "Left as it is."] as const) : resultOf(cluster, move, open);
  const poolsAfter = poolNames(cluster, open);
  const hook = member.hook.length > 0 ? member.hook : undefined;
  return { ...member.ref, hook, result, summary, paths, basis: paths.length > 0 ? basis : undefined, poolsAfter };
}

function named(document: RenderedDocument): string {
  return `${document.kind} ${code(String(valueAt(contentOf(document), ["metadata", "name"])))}`;
}

export function unplacedNeeds({ unplaced }: Proof): string[] {
  if (unplaced.length === 0) return [];
  return [
    `The chart also makes ${listed(unplaced.map(named))}. If an operator runs pods for ${unplaced.length === 1 ? "it" : "them"}, these values do not move those: podfit has no CRD that shows where their placement goes.`,
  ];
}

/** What the last rendering changed besides the intended fields. It names paths, and never their values. */
export function proofNotes({ sideEffects, surprises }: Proof): string[] {
  const others = unique(
    sideEffects.map(
      ({ document, path }) => `${path.length > 0 ? `${code(formatPath(path))} of ` : ""}${named(document)}`,
    ),
  );
  const surprised = unique(surprises.map(({ document }) => named(document)));
  return [
    ...(others.length > 0 ? [`Besides placement, these values change ${listed(others)}.`] : []),
    ...(surprised.length > 0
      ? [`The chart does not pass the values to ${listed(surprised)} as they are. podfit judged what it renders.`]
      : []),
  ];
}

export function estimateNotes(moves: WrittenMove[]): string[] {
  const names = unique(
    moves.flatMap(({ member: { isEstimate, ref } }) => (isEstimate ? `${ref.kind}/${ref.name}` : [])),
  );
  if (names.length === 0) return [];
  return [
    `The pods of ${codes(names)} do not exist yet. podfit judged the replicas and requests in the resource, and an operator may add to them.`,
  ];
}
