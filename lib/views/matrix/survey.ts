import { mayBeMisplaced } from "@/lib/causes/misplaced";
import type { Cluster } from "@/lib/model/cluster";
import type { QueryContext } from "../query";
import { type Case, casesOf } from "./cases";
import { census, type Entry } from "./census";

export interface Surveyed {
  entry: Entry;
  cases: Case[];
  /** The state of the cluster that `cases` were found in. */
  revision: number;
}

export interface Survey {
  rows: Surveyed[];
  /** Some rows' causes are from an earlier state. Ask again, even if nothing changes. */
  settling: boolean;
}

const NODE_TESTS_PER_PASS = 250_000;
const MOST_ROWS_PER_PASS = 400;
const PASS_MS = 1000;

function sameItems<Item>(a: readonly Item[], b: readonly Item[], key: (item: Item) => unknown): boolean {
  if (a.length !== b.length) return false;
  if (a.every((item, index) => key(item) === key(b[index] as Item))) return true;
  const keys = new Set(a.map(key));
  return b.every((item) => keys.has(key(item)));
}

function hasSamePods(a: Entry, b: Entry): boolean {
  // A pod that was never created is made anew each time, so its workload stands for it.
  const sameTrouble = sameItems(a.troubled, b.troubled, (one) =>
    one.state === "not-created" ? one.workload : one.pod,
  );
  return sameTrouble && sameItems(a.running, b.running, (pod) => pod);
}

function fresh(cluster: Cluster, entry: Entry): Surveyed {
  return { entry, cases: casesOf(cluster, entry), revision: cluster.revision };
}

/** Roughly. Looking over the pods of a workload that needs none is not free either. */
function judgementsFor(cluster: Cluster, { cases, entry }: Surveyed): number {
  const [pod] = entry.running;
  return cases.length || (pod && mayBeMisplaced(cluster, pod) ? 1 : 0.05);
}

function rollingSurvey(cluster: Cluster, entries: Entry[], known: Map<string, Surveyed>): Survey {
  const rows = entries.map((entry) => {
    const last = known.get(entry.id);
    return last && hasSamePods(last.entry, entry) ? { ...last, entry } : fresh(cluster, entry);
  });
  const due = rows.filter(({ revision }) => revision !== cluster.revision).sort((a, b) => a.revision - b.revision);
  let budget = Math.min(MOST_ROWS_PER_PASS, NODE_TESTS_PER_PASS / cluster.nodes.length);
  for (const row of due) {
    if (budget <= 0) break;
    Object.assign(row, fresh(cluster, row.entry));
    budget -= judgementsFor(cluster, row);
  }
  known.clear();
  for (const row of rows) known.set(row.entry.id, row);
  return { rows, settling: rows.some(({ revision }) => revision !== cluster.revision) };
}

/**
 * Every workload with its causes, for counting, sorting and filtering.
 * A large cluster changes faster than all its waiting pods can be judged. So a workload whose own pods changed is
 * judged at once, and the others take turns. Rows on screen never rely on this: they are always judged afresh.
 */
export function survey({ cluster, namespace, now }: QueryContext, hypothetical: boolean): Survey {
  const entries = (): Entry[] =>
    [...census(cluster).values()].filter((one) => !namespace || one.namespace === namespace);
  if (hypothetical) return { rows: entries().map((entry) => fresh(cluster, entry)), settling: false };
  const known = cluster.memo(survey, () => new Map<string, Surveyed>(), []);
  const latest = cluster.memo(`survey ${namespace}`, (): { at: number; result?: Survey } => ({ at: 0 }));
  if (!latest.result || (latest.result.settling && now.getTime() - latest.at >= PASS_MS)) {
    latest.at = now.getTime();
    latest.result = rollingSurvey(cluster, entries(), known);
  }
  return latest.result;
}
