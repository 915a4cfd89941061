import { compareText, ensure } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Column } from "@/lib/features/matrix/columns";
import type { RowName } from "@/lib/features/matrix/row-id";
import { type IndexedWorkload, workloadIndex } from "@/lib/features/matrix/workload-index";
import type { QueryContext } from "@/lib/features/query";
import { selectsNode } from "@/lib/k8s/selectors";
import { firstUntolerated } from "@/lib/k8s/tolerations";
import type { Pod } from "@/lib/k8s/types/pod";
import { selectionKey } from "@/lib/scheduler/plugins/node-affinity/selected-nodes";
import { withFilterResult } from "@/lib/scheduler/run-filters";
import { type ColumnVerdict, columnVerdict } from "./evidence";

export interface Guest extends RowName {
  row: string;
  verdict: ColumnVerdict;
  /** No scheduler tries it yet, wherever it would fit. */
  isGated: boolean;
}

export interface GuestPage {
  guests: Guest[];
  /** Where to go on from, and how many workloads are still to be judged. */
  rest?: { from: number; count: number };
}

const GUESTS_PER_PAGE = 12;
const NODE_TESTS_PER_PAGE = 100_000;

function podOf({ troubled, running }: IndexedWorkload): Pod | undefined {
  return troubled[0]?.pod ?? running[0];
}

/** Workloads with no pod here, whose selectors and tolerations do not already rule it out. Waiting ones come first. */
function candidates(cluster: Cluster, { nodes }: Column, namespace: string | undefined): IndexedWorkload[] {
  const names = new Set(nodes.map(({ name }) => name));
  const answers = new Map<string, boolean>();
  const isAdmitted = ({ spec }: Pod): boolean =>
    nodes.length === 0 ||
    ensure(answers, selectionKey(spec) + JSON.stringify(spec.tolerations), () =>
      nodes.some((node) => !firstUntolerated(spec.tolerations, node.taints) && selectsNode(spec, node)),
    );
  const isCandidate = (entry: IndexedWorkload): boolean => {
    const pod = podOf(entry);
    if (!pod || entry.kind === "DaemonSet" || (namespace && entry.namespace !== namespace)) return false;
    return !entry.running.some(({ spec }) => names.has(spec.nodeName ?? "")) && isAdmitted(pod);
  };
  return [...workloadIndex(cluster).values()]
    .filter(isCandidate)
    .sort((a, b) => Math.sign(b.troubled.length) - Math.sign(a.troubled.length) || compareText(a.id, b.id));
}

/** Who else could run on these nodes. Each answer costs a judgement, so they come a page at a time. */
export function guestPage({ cluster, namespace }: QueryContext, column: Column, from: number): GuestPage {
  const entries = candidates(cluster, column, namespace);
  const affordable = Math.max(GUESTS_PER_PAGE, Math.min(200, NODE_TESTS_PER_PAGE / cluster.nodes.length));
  const guests: Guest[] = [];
  let next = from;
  for (const entry of entries.slice(from, from + affordable)) {
    if (guests.length === GUESTS_PER_PAGE) break;
    next++;
    const pod = podOf(entry) as Pod;
    const verdict = withFilterResult(cluster, pod, (filterResult) => columnVerdict(filterResult, column));
    if (verdict.state === "never") continue;
    const { id: row, kind, namespace, name } = entry;
    guests.push({ row, kind, namespace, name, verdict, isGated: Boolean(pod.spec.schedulingGates?.length) });
  }
  return { guests, rest: next < entries.length ? { from: next, count: entries.length - next } : undefined };
}
