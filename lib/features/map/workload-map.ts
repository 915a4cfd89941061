import type { Cluster, NotPromise } from "@/lib/cluster/cluster";
import { diagnose } from "@/lib/diagnose/diagnose";
import { candidatePools } from "@/lib/diagnose/intended-pool";
import { columnsOf } from "@/lib/features/matrix/columns";
import type { Row } from "@/lib/features/matrix/rows";
import { withRowResult } from "@/lib/features/panel/row-result";
import { podRequests } from "@/lib/k8s/requests";
import { poolFit } from "@/lib/report/pool-fit";
import { summaryParts } from "@/lib/report/words/summary";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { withFilterResult } from "@/lib/scheduler/run-filters";
import { amountsOf, capacityMap, resourcesOf } from "./capacity";
import { tileJudge } from "./judged-tiles";
import { markedColumns, otherSpreadKeys } from "./ties";
import type { Band, ClusterMap } from "./view";

/** Judges a row's pod on every node. A DaemonSet's pod is tied to one node, so its template is judged instead. */
export function withMapResult<Result extends NotPromise>(
  cluster: Cluster,
  row: Row,
  read: (filterResult: FilterResult) => Result,
): Result {
  if (row.kind !== "DaemonSet") return withRowResult(cluster, row, read);
  const subject = { ...row.subject, state: "running" as const };
  const subjects = row.running.map((pod) => ({ ...subject, pod }));
  return withRowResult(cluster, { ...row, subject, subjects }, read);
}

/** `likelyPools` are the intended pool, or all that nothing about the pod tells apart. Failures elsewhere are muted. */
function withVerdicts(
  filterResult: FilterResult,
  map: ClusterMap,
  { subject, running }: Row,
  likelyPools: string[],
  key: string | undefined,
): ClusterMap {
  const { cluster } = filterResult;
  const filterReasons = filterResult.reasonsOn(cluster.nodes);
  const judgeTile = tileJudge(filterResult, filterReasons, map.resources, running);
  const pools = new Map(columnsOf(cluster).map(({ name, pool, scalable }) => [name, pool ?? scalable]));
  const bands = map.bands.map((band): Band => {
    const pool = pools.get(band.name);
    const isLikely = likelyPools.includes(band.name);
    const isMeant = isLikely && likelyPools.length === 1;
    const { state, fit } = pool ? poolFit(filterResult, pool) : { state: "unknown" as const, fit: 0 };
    const tiles = band.tiles.map((tile) => judgeTile(tile, subject.state === "running" || !isLikely));
    return { ...band, stranded: undefined, verdict: { state, fit, isMeant }, tiles };
  });
  return { ...map, bands, columns: markedColumns(filterResult, filterReasons, map.columns, key) };
}

/** The map with every node's verdict on one workload. */
export function workloadMap(cluster: Cluster, row: Row, key?: string): ClusterMap {
  const { kind, namespace, name, subject, subjects, running } = row;
  const { pod } = subject;
  const resources = resourcesOf(cluster, podRequests(pod, cluster.features).keys());
  const map = capacityMap(cluster, resources, key);
  const { likelyPools, summary } = withFilterResult(cluster, pod, (filterResult) => {
    const diagnosis = diagnose(subject, filterResult);
    const { pool, poolIsGuess } = diagnosis;
    const likelyPools = pool && !poolIsGuess ? [pool] : candidatePools(filterResult).map(({ name }) => name);
    return { likelyPools, summary: summaryParts(diagnosis).cause };
  });
  return {
    ...withMapResult(cluster, row, (filterResult) => withVerdicts(filterResult, map, row, likelyPools, key)),
    chosen: {
      kind,
      namespace,
      name,
      pod: pod.metadata.name,
      running: running.length,
      waiting: subjects.filter(({ state }) => state === "pending").length,
      summary,
      asked: amountsOf(cluster, resources, [pod]),
      spreadKeys: otherSpreadKeys(pod),
    },
  };
}
