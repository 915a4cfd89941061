import * as z from "zod";
import { maxBy } from "@/lib/base/collections";
import { UserError } from "@/lib/base/errors";
import { finish, isSteps } from "@/lib/base/steps";
import { type Cluster, type NotPromise, newCluster, type WritableCluster } from "@/lib/cluster/cluster";
import type { Policy } from "@/lib/cluster/policy";
import type { Subject } from "@/lib/cluster/subject";
import { policyWarnings } from "@/lib/diagnose/policy";
import { baseParams, type Query, type QueryContext } from "@/lib/features/query";
import { wantedFor } from "@/lib/fix/owners/wanted";
import type { FeatureGates } from "@/lib/k8s/features";
import type { Pod } from "@/lib/k8s/types/pod";
import type { SchedulerConfig } from "@/lib/k8s/types/scheduler-config";
import { NEWEST_KNOWN } from "@/lib/k8s/version";
import { schedulerWarnings } from "@/lib/scheduler/warnings";
import { applyChanges } from "@/lib/simulate/changes/apply";
import { parseChange } from "@/lib/simulate/changes/changes";
import type { Move } from "@/lib/simulate/changes/outcome";
import type { Source, SourceStatus } from "@/lib/sources/source";
import { coverageWarnings } from "@/lib/sources/warnings";
import { proveMove, studyReleases } from "./charts";
import type { HistoryKeeper } from "./history-keeper";
import { inSlices } from "./slices";

export interface ViewOptions {
  namespace?: string;
  poolLabel?: string;
  kubeVersion?: string;
  featureGates?: FeatureGates;
  schedulerConfig?: SchedulerConfig;
  policy?: Policy;
}

/** Deeper than any real chain of owners. It ends the reading while new pods keep arriving. */
const MOST_OWNER_ROUNDS = 12;

export function validated<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw new UserError(`The request is not valid.\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

/** Ages in a file are as they were when it was saved, which was not before its newest Pending pod was made. */
function savedAt(cluster: Cluster, asOf: string): Date {
  const times = [asOf, ...cluster.pendingPods().map(({ metadata }) => metadata.creationTimestamp ?? asOf)];
  return new Date(maxBy(times, Date.parse) ?? asOf);
}

function versionWarnings({ version }: Cluster): string[] {
  if (!version.beyondKnown) return [];
  const followed = `so it follows the scheduler of ${NEWEST_KNOWN.text}`;
  return [`Kubernetes ${version.text} is newer than podfit knows, ${followed}. Verdicts may differ.`];
}

function staleWarnings({ state, asOf, problem = "" }: SourceStatus): string[] {
  return state === "stale"
    ? [`This answer is stale: it shows the cluster as it was at ${asOf}. ${problem}`.trim()]
    : [];
}

/** One source and the cluster that it fills: the only place where a source meets the engine. */
export class Session {
  readonly cluster: WritableCluster;
  readonly view: ViewOptions;
  history: HistoryKeeper | undefined;

  constructor(
    readonly source: Source,
    { namespace, poolLabel, kubeVersion, featureGates, schedulerConfig, policy }: ViewOptions = {},
  ) {
    this.view = { namespace, poolLabel, kubeVersion, featureGates, schedulerConfig, policy };
    this.cluster = newCluster({ poolLabel, version: kubeVersion, featureGates, schedulerConfig, policy });
  }

  load(changed: () => void = () => {}): Promise<void> {
    return this.source.start(this.cluster, changed);
  }

  context(): QueryContext {
    const { name, type, asOf } = this.source.status();
    const now = type === "files" && asOf ? savedAt(this.cluster, asOf) : new Date();
    const history = this.history?.reader.bind(this.history);
    return { cluster: this.cluster, now, namespace: this.view.namespace, sourceName: name, history };
  }

  /** What bears on the Pending pods, and on any others that the answer is about. */
  warnings(pods: Pod[] = []): string[] {
    return [...staleWarnings(this.source.status()), ...this.dataWarnings(pods)];
  }

  /** Without the warning that the data is stale, for a page, which shows that apart. */
  dataWarnings(pods: Pod[] = []): string[] {
    return [
      ...versionWarnings(this.cluster),
      ...schedulerWarnings(this.cluster),
      ...policyWarnings(this.cluster),
      ...coverageWarnings(this.cluster, pods),
      ...this.source.status().warnings,
      ...(this.history?.warnings() ?? []),
    ];
  }

  /** Reads and renders what the fixes of these subjects need. */
  async readOwners(subjects: () => readonly Subject[], whatIf: readonly string[] = []): Promise<void> {
    await this.fetchOwners(subjects, whatIf);
    if (whatIf.length === 0) await studyReleases(this.cluster, subjects);
  }

  /** An owner names the next one up, so this asks again until nothing is new. */
  async fetchOwners(subjects: () => readonly Subject[], whatIf: readonly string[] = []): Promise<void> {
    for (let round = 0; round < MOST_OWNER_ROUNDS; round++) {
      const wanted = this.supposing(whatIf, () => subjects().flatMap((subject) => wantedFor(this.cluster, subject)));
      if (wanted.length === 0 || !(await this.source.fetch(wanted))) return;
    }
  }

  async ask(query: Query, input: unknown): Promise<unknown> {
    const { whatIf = [] } = validated(baseParams, input);
    const params = validated(query.params, input);
    const { follows } = query;
    if (follows) await this.readOwners(() => follows(this.context(), params), whatIf);
    const move = whatIf.length === 0 && query.proves?.(this.context(), params);
    if (move) await proveMove(this.cluster, move);
    if (query.wants) await this.source.fetch(query.wants(this.context(), params));
    const answer = this.supposing(whatIf, (moves) => {
      const casualties = moves.filter(({ left, node }) => left && !node).map(({ pod }) => pod);
      const begun = query.answer({ ...this.context(), casualties }, params);
      // A hypothesis cannot pause.
      return (isSteps(begun) && whatIf.length > 0 ? finish(begun) : begun) as NotPromise;
    });
    return isSteps(answer) ? inSlices(answer) : answer;
  }

  private supposing<Result extends NotPromise>(whatIf: readonly string[], work: (moves: Move[]) => Result): Result {
    if (whatIf.length === 0) return work([]);
    const changes = whatIf.map((text) => parseChange(text));
    return this.cluster.suppose((cluster) => work(applyChanges(cluster, changes).moves));
  }
}
