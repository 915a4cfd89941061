import { unique } from "@/lib/k8s/collections";
import { type HostPort, hostPorts, portsClash } from "@/lib/k8s/host-ports";
import type { Pod } from "@/lib/k8s/types/pod";
import type { NodeState } from "@/lib/model/node-state";
import { compareObjects } from "@/lib/model/object-store";
import { blame, type Filter, passUnless, resolvable, unread } from "../filter";

const TAKEN = resolvable("node(s) didn't have free ports for the requested pod ports");

function isTaken(wanted: HostPort, node: NodeState): boolean {
  return node.ports.some(({ port }) => portsClash(wanted, port));
}

function holdersOf(wanted: HostPort, nodes: NodeState[]): Pod[] {
  const held = nodes.flatMap((node) => node.ports.filter(({ port }) => portsClash(wanted, port)));
  return unique(held.map(({ holder }) => holder)).sort(compareObjects);
}

/** No other pod on the node may hold one of the pod's host ports. */
export const nodePorts: Filter = {
  name: "NodePorts",
  prepare(pod, cluster) {
    const wanted = hostPorts(pod, cluster.version);
    if (wanted.length === 0) return undefined;
    const doubts = unread(cluster, ["Pod"]);
    return {
      doubts,
      test: (node) => (wanted.some((port) => isTaken(port, node)) ? TAKEN : passUnless(doubts)),
      explain: (nodes) =>
        wanted.flatMap((port) =>
          blame(
            nodes,
            (node) => isTaken(port, node),
            (failing) => ({ code: "port-taken", port, holders: holdersOf(port, failing) }),
          ),
        ),
    };
  },
};
