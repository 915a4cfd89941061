import { ensure } from "@/lib/base/collections";
import { jsonOf } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import type { NodeInfo } from "@/lib/cluster/node-info";
import { isBound } from "@/lib/k8s/claims";
import type { Features } from "@/lib/k8s/features";
import { HOSTNAME_LABEL, matchesNodeSelector, selectorByName } from "@/lib/k8s/selectors";
import type { NodeSelector } from "@/lib/k8s/types/meta";
import type { PersistentVolume } from "@/lib/k8s/types/storage";
import { reasonsByNode, reasonWhere } from "../../explain";
import { type FilterState, rejectAll, type SchedulerPlugin } from "../../plugin";
import type { ReasonOf } from "../../reasons";
import { type Status, unresolvable } from "../../status";
import { type UnknownReason, unread } from "../../unknowns";
import { affinityOn, migrationOf } from "../../volumes/in-tree";
import { type PodClaim, podClaims } from "../../volumes/pod-claims";
import {
  type BindingFailure,
  bindsAnywhere,
  canProvision,
  planBinding,
  publishesCapacity,
  type WaitingClaim,
  waitingClaims,
} from "./late-binding";
import { VOLUME_BINDING_REASONS, type VolumeBindingReason } from "./reasons";
import { scoreStorage } from "./score";
import { unusableClaims } from "./unusable-claims";

type BoundFailure = ReasonOf<"volume-missing" | "volume-affinity">;

const SKIPPED = unresolvable();

/** Bound volumes must reach the node, and claims that wait for a node must be able to get a volume there. */
export const volumeBinding: SchedulerPlugin<"VolumeBinding", VolumeBindingReason> = {
  name: "VolumeBinding",
  title: "Volumes",
  reads: ["PersistentVolumeClaim", "PersistentVolume", "StorageClass", "CSINode", "CSIDriver", "CSIStorageCapacity"],
  score: { weight: 1, title: "free storage", of: scoreStorage },
  reasons: VOLUME_BINDING_REASONS,
  preFilter(pod, cluster) {
    const claims = podClaims(cluster, pod);
    if (claims.length === 0) return undefined;
    const bound = claims.filter(({ claim }) => claim && isBound(claim) && claim.status?.phase !== "Lost");
    const waiting = waitingClaims(cluster, claims);
    const unusable = unusableClaims(pod, claims);
    const mayNotBind = !cluster.gap("PersistentVolume") && !waiting.every((each) => bindsAnywhere(cluster, each));
    const unbindable = (node: NodeInfo): BindingFailure[] =>
      mayNotBind ? planBinding(cluster, waiting, node).failures : [];
    const obstacles = bound.map((use) => boundObstacle(cluster, use));
    function reasonsOn(node: NodeInfo): VolumeBindingReason[] {
      const reasons: VolumeBindingReason[] = [];
      for (const on of obstacles) {
        const failure = on(node);
        if (failure) reasons.push(failure);
      }
      return mayNotBind ? [...reasons, ...unbindable(node)] : reasons;
    }
    const explain: FilterState<VolumeBindingReason>["explain"] = (nodes) =>
      reasonsByNode(nodes, reasonsOn, ({ code, claim }) => `${code} ${claim}`);
    const everywhere = unusable.map(({ reason }) => reason);
    if (unusable[0]) return { ...rejectAll(unusable[0].text, everywhere), explain };

    const unknowns = [
      ...claims.flatMap((use) => use.unknowns),
      ...waiting.flatMap((each) => bindingUnknowns(cluster, each)),
    ];
    const statuses = new Map<string | undefined, Status>();
    function filter(node: NodeInfo): Status {
      let ofBound: BoundFailure | undefined;
      for (const on of obstacles) ofBound ??= on(node);
      const ofWaiting = mayNotBind ? unbindable(node)[0] : undefined;
      if (!ofBound && !ofWaiting) return "pass";
      return ensure(statuses, ofWaiting ? `${ofBound?.code} ${ofWaiting.code}` : ofBound?.code, () =>
        unresolvable(
          ...[ofBound, ofWaiting].flatMap((failure) => (failure ? phraseFor(failure, cluster.features) : [])),
        ),
      );
    }
    return { unknowns, filter, explain, ...hostnameShortcut(cluster, bound, { filter, explain }) };
  },
};

/** What keeps a bound claim's volume from a node, if anything does. */
function boundObstacle(cluster: Cluster, use: PodClaim): (node: NodeInfo) => BoundFailure | undefined {
  const { volume, unknowns } = use;
  const facts = { claim: use.name, volume: use.claim?.spec.volumeName ?? "" };
  if (!volume) return () => (unknowns.length === 0 ? { code: "volume-missing", ...facts } : undefined);
  if (!volume.spec.csi && migrationOf(volume.spec)) {
    return (node) => {
      const required = affinityOn(cluster, volume, node);
      const reaches = !required || matchesNodeSelector(required, { labels: node.labels });
      return reaches ? undefined : { code: "volume-affinity", ...facts, required };
    };
  }
  const required = volume.spec.nodeAffinity?.required;
  if (!required) return () => undefined;
  const reached = nodesReachedBy(cluster, required);
  const failure: BoundFailure = { code: "volume-affinity", ...facts, required };
  return ({ index }) => (reached[index] ? undefined : failure);
}

/** By node index, 1 where a volume with this affinity can attach. The volumes of one zone share the answer. */
function nodesReachedBy(cluster: Cluster, required: NodeSelector): Uint8Array {
  const find = (): Uint8Array =>
    new Uint8Array(cluster.nodes.map(({ labels }) => Number(matchesNodeSelector(required, { labels }))));
  return cluster.memo(`reached ${jsonOf(required)}`, find, ["Node"]);
}

function bindingUnknowns(cluster: Cluster, { storageClass }: WaitingClaim): UnknownReason[] {
  const kinds = ["PersistentVolume"];
  if (canProvision(storageClass) && !cluster.get("CSIDriver", storageClass.provisioner)) kinds.push("CSIDriver");
  if (publishesCapacity(cluster, storageClass)) kinds.push("CSIStorageCapacity");
  return unread(cluster, kinds);
}

function phraseFor({ code }: BoundFailure | BindingFailure, features: Features): string {
  switch (code) {
    case "volume-affinity":
      return features.MessageNamesPersistentVolume
        ? "node(s) didn't match PersistentVolume's node affinity"
        : "node(s) had volume node affinity conflict";
    case "volume-missing":
      return "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)";
    case "no-storage-capacity":
      return "node(s) did not have enough free storage";
    default:
      return "node(s) didn't find available persistent volumes to bind";
  }
}

function intersection(lists: string[][]): string[] {
  return lists.reduce((common, list) => common.filter((item) => list.includes(item)), lists[0] ?? []);
}

function hostnamesOf({ spec }: PersistentVolume): string[] {
  return (spec.nodeAffinity?.required?.nodeSelectorTerms ?? []).flatMap(({ matchExpressions = [] }) =>
    intersection(
      matchExpressions.flatMap(({ key, operator, values = [] }) =>
        key === HOSTNAME_LABEL && operator === "In" ? [values] : [],
      ),
    ),
  );
}

/** Before 1.31, the scheduler took a volume's hostnames for node names, and looked at no other nodes. */
function hostnameShortcut(
  cluster: Cluster,
  bound: PodClaim[],
  { filter, explain }: FilterState<VolumeBindingReason>,
): Partial<FilterState<VolumeBindingReason>> {
  if (cluster.features.LocalVolumesTryEveryNode || bound.some(({ volume }) => !volume)) return {};
  const pins = bound.map(({ volume }) => (volume ? hostnamesOf(volume) : [])).filter((names) => names.length > 0);
  if (pins.length === 0) return {};
  const only = new Set(intersection(pins));
  const isAborted = [...only].some((name) => !cluster.node(name));
  const isSkipped = (node: NodeInfo): boolean => (isAborted || !only.has(node.name)) && filter(node) === "pass";
  const required = selectorByName([...only]);
  const { name: claim = "", volume } = bound.find((use) => use.volume && hostnamesOf(use.volume).length > 0) ?? {};
  return {
    nodeNames: only,
    // Preemption did not take that shortcut, so it does not apply to a trial that removes pods.
    filter: (node) => (isSkipped(node) && node.changes.every(({ sign }) => sign > 0) ? SKIPPED : filter(node)),
    explain: (nodes) => [
      ...explain(nodes),
      ...reasonWhere(nodes, isSkipped, () => ({
        code: "volume-affinity",
        claim,
        volume: volume?.metadata.name ?? "",
        required,
      })),
    ],
  };
}
