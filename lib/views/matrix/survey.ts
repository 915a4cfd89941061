import { mayBeMisplaced } from "@/lib/causes/misplaced";
import { groupBy } from "@/lib/k8s/collections";
import type { Cluster } from "@/lib/model/cluster";
import type { Subject } from "@/lib/model/subject";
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
  /** Running workloads that have not yet been looked at, and so may be misplaced. */
  unjudged: number;
  /** If set, asking for this pass will improve the answer, even if nothing changes. */
  nextPass?: number;
}

export interface SurveyOptions {
  whatIf?: readonly string[];
  /** Pages that ask for the same pass share it. */
  pass?: number;
}

const NEVER = -1;
const NODE_TESTS_PER_PASS = 125_000;
const MOST_JUDGEMENTS_PER_PASS = 200;

function hasSameTrouble(a: Entry, b: Entry): boolean {
  // A pod that was never created is made anew each time, so its workload stands for it.
  const key = (subject?: Subject): unknown => (subject?.state === "not-created" ? subject.workload : subject?.pod);
  return a.troubled.length === b.troubled.length && a.troubled.every((one, at) => key(one) === key(b.troubled[at]));
}

function judged(cluster: Cluster, entry: Entry): Surveyed {
  return { entry, cases: casesOf(cluster, entry), revision: cluster.revision };
}

function carriedOver(cluster: Cluster, entry: Entry, last: Surveyed | undefined): Surveyed {
  if (last && hasSameTrouble(last.entry, entry)) return { ...last, entry };
  return entry.troubled.length > 0 ? judged(cluster, entry) : { entry, cases: [], revision: NEVER };
}

/** Roughly. Looking over the pods of a workload that needs no judgement is not free either. */
function judgementsFor(cluster: Cluster, { cases, entry }: Surveyed): number {
  const [pod] = entry.running;
  return cases.length || (pod && mayBeMisplaced(cluster, pod) ? 1 : 0.05);
}

/** Judges again those that have waited longest, as many as one pass affords. */
function takeTurns(cluster: Cluster, rows: Surveyed[]): void {
  const due = rows.filter(({ revision }) => revision !== cluster.revision).sort((a, b) => a.revision - b.revision);
  // Looking again at rows that have an answer is repeated at every revision, so it must not hold up the news.
  const nodeTests = due[0]?.revision === NEVER ? NODE_TESTS_PER_PASS : NODE_TESTS_PER_PASS / 6;
  let budget = Math.min(MOST_JUDGEMENTS_PER_PASS, nodeTests / cluster.nodes.length);
  for (const row of due) {
    if (budget <= 0) return;
    Object.assign(row, judged(cluster, row.entry));
    budget -= judgementsFor(cluster, row);
  }
}

/** What earlier passes found: for the real cluster, and for the latest what-if. */
function memoryOf(cluster: Cluster, whatIf: readonly string[]): Map<string, Surveyed> {
  const memory = cluster.memo(
    `surveyed ${whatIf.length > 0}`,
    () => ({ of: "", rows: new Map<string, Surveyed>() }),
    [],
  );
  const of = JSON.stringify(whatIf);
  if (memory.of !== of) Object.assign(memory, { of, rows: new Map() });
  return memory.rows;
}

function makePass({ cluster, namespace }: QueryContext, whatIf: readonly string[], pass: number): Survey {
  const known = memoryOf(cluster, whatIf);
  const rows = [...census(cluster).values()]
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
export function survey(context: QueryContext, { whatIf = [], pass = 0 }: SurveyOptions): Survey {
  const latest = context.cluster.memo(`survey ${context.namespace} ${whatIf}`, (): { result?: Survey } => ({}));
  const { result } = latest;
  if (result && !(result.nextPass !== undefined && pass >= result.nextPass)) return result;
  latest.result = makePass(context, whatIf, pass);
  return latest.result;
}
