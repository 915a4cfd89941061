import type { Api, KubeObject } from "./api";
import type { Pod } from "./pod";
import type { Probe } from "./probe";
import { FILTERS } from "./scheduler-config";

/** What the real scheduler says of one pod. Node names are sorted. */
export interface Verdict {
  namespace: string;
  name: string;
  feasibleNodes: string[];
  /** Absent when a node is feasible. It has no preemption part. */
  message?: string;
  /** For each filter that rejects any node when run alone, those nodes. */
  rejectedBy: Record<string, string[]>;
}

const PODS_AT_ONCE = 6;

export async function verdictOn(probe: Probe, pod: Pod, nodes: string[]): Promise<Verdict> {
  const rejections = FILTERS.map(async (filter): Promise<[string, string[]]> => {
    const passed = (await probe(pod, filter)).nodes;
    return [filter, nodes.filter((node) => !passed.includes(node))];
  });
  const [all, ...rejected] = await Promise.all([probe(pod, "all"), ...rejections]);
  return {
    namespace: pod.metadata.namespace ?? "default",
    name: pod.metadata.name,
    feasibleNodes: all.nodes,
    ...(all.nodes.length === 0 && { message: all.message }),
    rejectedBy: Object.fromEntries(rejected.filter(([, names]) => names.length > 0)),
  };
}

/** Maps pods a few at a time, which keeps the scheduler busy without flooding it. */
export async function inBatches<T>(pods: Pod[], judge: (pod: Pod) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let start = 0; start < pods.length; start += PODS_AT_ONCE) {
    results.push(...(await Promise.all(pods.slice(start, start + PODS_AT_ONCE).map(judge))));
  }
  return results;
}

/** Judges these pods, or every unbound one. */
export async function verdicts(api: Api, probe: Probe, pods?: Pod[]): Promise<Verdict[]> {
  const chosen = pods ?? (await api<{ items: Pod[] }>("GET", "/api/v1/pods?fieldSelector=spec.nodeName%3D")).items;
  const { items } = await api<{ items: KubeObject[] }>("GET", "/api/v1/nodes");
  const nodes = items.map(({ metadata }) => metadata.name).sort();
  return inBatches(chosen, (pod) => verdictOn(probe, pod, nodes));
}
