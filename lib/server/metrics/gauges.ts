import { Gauge, type LabelValues, Registry } from "prom-client";
import { sumBy, uniqueBy } from "@/lib/base/collections";
import { plainText } from "@/lib/base/prose";
import { formatRowId } from "@/lib/features/matrix/row-id";
import type { WaitingGroup } from "@/lib/features/metrics/waiting-groups";

/** What a scrape found. A part that is not known is left out, and never given as zero. */
export interface Readings {
  isUp: boolean;
  dataAgeSeconds?: number;
  waiting?: WaitingGroup[];
  misplaced?: number;
  findings?: { rule: string; severity: string }[];
}

type Sample = [labels: LabelValues<string>, value: number];

export const MOST_WORKLOADS = 500;
/** No Kubernetes name can be this. */
const OTHERS = "(other)";

/** The workloads that have waited longest keep their names. The pods of the rest are counted by cause. */
function bounded(waiting: WaitingGroup[]): { named: WaitingGroup[]; all: WaitingGroup[] } {
  const oldestFirst = waiting.toSorted((a, b) => b.oldestSeconds - a.oldestSeconds);
  const named = oldestFirst.slice(0, MOST_WORKLOADS);
  const others = oldestFirst.slice(MOST_WORKLOADS).map((group) => ({ ...group, namespace: OTHERS, name: OTHERS }));
  return { named, all: [...named, ...others] };
}

function waitingGauges(waiting: WaitingGroup[]): [string, string, Sample[]][] {
  const { named, all } = bounded(waiting);
  const labelsOf = ({ namespace, name, cause, actor }: WaitingGroup): LabelValues<string> => ({
    namespace,
    workload: name,
    cause,
    actor,
  });
  const oneEach = uniqueBy(named, (group) => JSON.stringify(labelsOf(group)));
  const infoOf = (group: WaitingGroup): Sample => [
    { ...labelsOf(group), title: plainText(group.title), row: formatRowId(group) },
    1,
  ];
  return [
    [
      "pending_pods",
      "Pods that wait for a node, or cannot be created or started.",
      all.map((group) => [labelsOf(group), group.pods]),
    ],
    ["pending_info", "The cause in words, and the workload's row in the dashboard.", oneEach.map(infoOf)],
    [
      "oldest_wait_seconds",
      "How long the oldest waiting pod has waited.",
      [[{}, Math.round(all[0]?.oldestSeconds ?? 0)]],
    ],
    [
      "scheduler_disagreements",
      "Pending pods whose message from the scheduler differs from podfit's.",
      [[{}, sumBy(waiting, ({ disagrees, pods }) => (disagrees ? pods : 0))]],
    ],
  ];
}

/** In Prometheus's text format. Samples with equal labels add up. */
export function metricsText({ isUp, dataAgeSeconds, waiting, misplaced, findings }: Readings): Promise<string> {
  const single = (value: number | undefined): Sample[] | undefined => (value === undefined ? undefined : [[{}, value]]);
  const gauges: [string, string, Sample[] | undefined][] = [
    ["up", "1 if podfit has read the cluster and is keeping up with it.", single(Number(isUp))],
    ["data_age_seconds", "How long ago the data was last known to be current.", single(dataAgeSeconds)],
    ...(waiting ? waitingGauges(waiting) : []),
    ["misplaced_workloads", "Workloads that run, or could run, outside their pool.", single(misplaced)],
    ["audit_findings", "Findings of podfit audit.", findings?.map(({ rule, severity }) => [{ rule, severity }, 1])],
  ];
  const registry = new Registry();
  for (const [name, help, samples] of gauges) {
    if (!samples?.[0]) continue;
    const gauge = new Gauge({
      name: `podfit_${name}`,
      help,
      labelNames: Object.keys(samples[0][0]),
      registers: [registry],
    });
    for (const [labels, value] of samples) gauge.inc(labels, value);
  }
  return registry.metrics();
}
