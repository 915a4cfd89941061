import { groupBy } from "@/lib/base/collections";
import type { Steps } from "@/lib/base/steps";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { mayBeMisplaced } from "@/lib/diagnose/misplaced";
import type { QueryContext } from "@/lib/features/query";
import { type Case, casesOf } from "./cases";
import { type IndexedWorkload, workloadIndex } from "./workload-index";

export interface ScannedWorkload {
  entry: IndexedWorkload;
  cases: Case[];
  /** The state of the cluster that `cases` were found in. */
  revision: number;
}

export interface Scan {
  rows: ScannedWorkload[];
  /** Running workloads that have not yet been looked at, and so may be misplaced. */
  unjudged: number;
  /** If set, asking for this pass will improve the answer, even if nothing changes. */
  nextPass?: number;
}

export interface ScanOptions {
  whatIf?: readonly string[];
  /** Pages that ask for the same pass share it. */
  pass?: number;
}

const NEVER = -1;
const NODE_TESTS_PER_PASS = 125_000;
const NODE_TESTS_PER_SUSPECT = 500;
const MOST_FILTER_RUNS_PER_PASS = 200;

function hasSameTrouble(a: IndexedWorkload, b: IndexedWorkload): boolean {
  // A pod that was never created is made anew each time, so its workload stands for it.
  const key = (subject?: Subject): unknown => (subject?.state === "not-created" ? subject.workload : subject?.pod);
  return a.troubled.length === b.troubled.length && a.troubled.every((one, at) => key(one) === key(b.troubled[at]));
}

function judged(cluster: Cluster, entry: IndexedWorkload): ScannedWorkload {
  return { entry, cases: casesOf(cluster, entry), revision: cluster.revision };
}

function carriedOver(cluster: Cluster, entry: IndexedWorkload, last: ScannedWorkload | undefined): ScannedWorkload {
  if (last && hasSameTrouble(last.entry, entry)) return { ...last, entry };
  return entry.troubled.length > 0 ? judged(cluster, entry) : { entry, cases: [], revision: NEVER };
}

/** Roughly. A running workload needs only a node or two of each pool, and most need no judgement at all. */
function filterRunsFor(cluster: Cluster, { cases, entry }: ScannedWorkload): number {
  const [pod] = entry.running;
  if (entry.troubled.length > 0) return cases.length;
  return pod && mayBeMisplaced(cluster, pod) ? Math.min(1, NODE_TESTS_PER_SUSPECT / cluster.nodes.length) : 0.02;
}

/** Judges again those that have waited longest, as many as one pass affords. */
function takeTurns(cluster: Cluster, rows: ScannedWorkload[]): void {
  const due = rows.filter(({ revision }) => revision !== cluster.revision).sort((a, b) => a.revision - b.revision);
  // Looking again at rows that have an answer is repeated at every revision, so it gets a smaller budget.
  const nodeTests = due[0]?.revision === NEVER ? NODE_TESTS_PER_PASS : NODE_TESTS_PER_PASS / 12;
  let budget = Math.min(MOST_FILTER_RUNS_PER_PASS, nodeTests / cluster.nodes.length);
  for (const row of due) {
    if (budget <= 0) return;
    Object.assign(row, judged(cluster, row.entry));
    budget -= filterRunsFor(cluster, row);
  }
}

/** What earlier passes found: for the real cluster, and for the latest what-if. */
function memoryOf(cluster: Cluster, whatIf: readonly string[]): Map<string, ScannedWorkload> {
  const empty = () => ({ of: "", rows: new Map<string, ScannedWorkload>() });
  const memory = cluster.cache(`scanned ${whatIf.length > 0}`, empty, []);
  const of = JSON.stringify(whatIf);
  if (memory.of !== of) Object.assign(memory, { of, rows: new Map() });
  return memory.rows;
}

/** Judges the workloads whose waiting pods changed, with pauses. An outage can bring thousands at once. */
export function* judgeChanged({ cluster, namespace }: QueryContext, whatIf: readonly string[] = []): Steps<void> {
  const troubled = [...workloadIndex(cluster).values()].filter((entry) => entry.troubled.length > 0);
  for (const [done, entry] of troubled.entries()) {
    const known = memoryOf(cluster, whatIf);
    const last = known.get(entry.id);
    if ((namespace && entry.namespace !== namespace) || (last && hasSameTrouble(last.entry, entry))) continue;
    known.set(entry.id, judged(cluster, entry));
    yield { done, total: troubled.length };
  }
}

function makePass({ cluster, namespace }: QueryContext, whatIf: readonly string[], pass: number): Scan {
  const known = memoryOf(cluster, whatIf);
  const rows = [...workloadIndex(cluster).values()]
    .filter((entry) => !namespace || entry.namespace === namespace)
    .map((entry) => carriedOver(cluster, entry, known.get(entry.id)));
  for (const queue of groupBy(rows, ({ entry }) => entry.troubled.length > 0).values()) takeTurns(cluster, queue);
  known.clear();
  for (const row of rows) known.set(row.entry.id, row);

  const unjudged = rows.filter(({ revision }) => revision === NEVER).length;
  // A hypothesis is a new state each time that it is made, so its rows never all catch up.
  const trails = whatIf.length === 0 && rows.some(({ revision }) => revision !== cluster.revision);
  return { rows, unjudged, nextPass: unjudged > 0 || trails ? pass + 1 : undefined };
}

/**
 * Every workload with its causes, for counting, sorting and filtering.
 * A large cluster changes faster than all its workloads can be judged. So one whose waiting pods changed is judged
 * at once, and the others take turns. Rows on screen never rely on this: they are always judged afresh.
 */
export function scan(context: QueryContext, { whatIf = [], pass = 0 }: ScanOptions): Scan {
  const latest = context.cluster.cache(`scan ${context.namespace} ${whatIf}`, (): { result?: Scan } => ({}));
  const { result } = latest;
  if (result && !(result.nextPass !== undefined && pass >= result.nextPass)) return result;
  latest.result = makePass(context, whatIf, pass);
  return latest.result;
}
