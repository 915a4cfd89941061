import * as z from "zod";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Case } from "./cases";
import { type RowState, VIEWS, viewOf } from "./states";
import type { IndexedWorkload } from "./workload-index";

const text = z.string().max(2000).optional();

/** Which of a workload's causes its row speaks of. */
export const caseFilter = z.object({ view: z.enum(VIEWS).default("pending"), cause: text, state: text });

export const rowFilter = caseFilter.extend({ search: text, namespace: text, pool: text });

export type CaseFilter = z.output<typeof caseFilter>;
export type RowFilter = z.output<typeof rowFilter>;

export function calmState({ running }: IndexedWorkload): RowState {
  return running.length > 0 ? "running" : "idle";
}

export function isInView(state: RowState, view: CaseFilter["view"]): boolean {
  return view === "all" || viewOf(state) === view;
}

export function matchesCase({ state, cause }: Case, filter: CaseFilter): boolean {
  return isInView(state, filter.view) && (filter.state ?? state) === state && (filter.cause ?? cause.key) === cause.key;
}

function isOnPool(cluster: Cluster, { troubled, running }: IndexedWorkload, pool: string): boolean {
  return [...troubled.map(({ pod }) => pod), ...running].some(({ spec }) => {
    const node = cluster.node(spec.nodeName ?? "");
    return node && cluster.poolOf(node).name === pool;
  });
}

/** A word of the search. In `team-b/redis-0` or `pod/redis-0`, the scope is what comes before the last slash. */
interface SearchWord {
  text: string;
  scope?: string;
  name: string;
}

export function searchWords({ search = "" }: RowFilter): SearchWord[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return words.map((text) => ({ text, scope: text.split("/").at(-2), name: text.slice(text.lastIndexOf("/") + 1) }));
}

function hasWord(entry: IndexedWorkload, cases: Case[], { text, scope, name }: SearchWord): boolean {
  const { kind, namespace, troubled, running } = entry;
  const isInScope =
    !scope || [namespace, "pod", "pods", kind.toLowerCase()].includes(scope.replace(/\.(apps|batch)$/, ""));
  const about = [`${kind}/${namespace}/${entry.name}`, ...cases.map(({ cause }) => cause.title)]
    .join(" ")
    .toLowerCase();
  if (about.includes(text) || (scope && isInScope && entry.name.startsWith(name))) return true;
  // People paste a pod's name from kubectl, with or without its namespace.
  const pods = isInScope && name.includes("-") ? [...troubled.map(({ pod }) => pod), ...running] : [];
  return pods.some(({ metadata }) => metadata.name.startsWith(name));
}

/** Tests what is asked of the workload as a whole: its namespace, its pool and the search. */
export function workloadTest(cluster: Cluster, filter: RowFilter): (entry: IndexedWorkload, cases: Case[]) => boolean {
  const { namespace, pool } = filter;
  const words = searchWords(filter);
  // `team-b/redis` is also part of `my-team-b/redis`, so a scope that is a namespace must match in whole.
  const namespaces = words.flatMap(({ scope }) =>
    scope && (cluster.get("Namespace", scope) || cluster.list("Pod", scope).length > 0) ? scope : [],
  );
  return (entry, cases) =>
    (!namespace || entry.namespace === namespace) &&
    (!pool || cases.some((one) => one.pool === pool && !one.poolIsGuess) || isOnPool(cluster, entry, pool)) &&
    namespaces.every((scope) => scope === entry.namespace) &&
    words.every((word) => hasWord(entry, cases, word));
}
