import { compareNames } from "@/lib/features/matrix/name-parts";
import { workloadIndex } from "@/lib/features/matrix/workload-index";
import type { QueryContext } from "@/lib/features/query";

export interface WorkloadChoice {
  row: string;
  namespace: string;
  name: string;
  running: number;
  waiting: number;
}

const MOST_CHOICES = 30;

/** Workloads whose `namespace/name` holds the search, those with waiting pods first. None is judged, so it is quick. */
export function workloadChoices(
  { cluster, namespace: only }: QueryContext,
  search: string,
): { choices: WorkloadChoice[]; total: number } {
  const wanted = search.trim().toLowerCase();
  const all = [...workloadIndex(cluster).values()]
    .filter(({ namespace, name }) => (!only || namespace === only) && `${namespace}/${name}`.includes(wanted))
    .map(({ id, namespace, name, running, troubled }) => ({
      row: id,
      namespace,
      name,
      running: running.length,
      waiting: troubled.length,
    }))
    .sort((a, b) => b.waiting - a.waiting || compareNames(a.namespace, b.namespace) || compareNames(a.name, b.name));
  return { choices: all.slice(0, MOST_CHOICES), total: all.length };
}
