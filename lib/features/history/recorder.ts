import { ensure } from "@/lib/base/collections";
import type { Cluster, ObjectChange } from "@/lib/cluster/cluster";
import { subjectOf } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { schedulerSaid } from "@/lib/diagnose/events";
import { formatRowId, parseRowId, rowIdOf } from "@/lib/features/matrix/row-id";
import { isKind } from "@/lib/k8s/kinds";
import { attribute, endingOf } from "./attribution";
import { Journal, MOST_CHANGES } from "./journal";
import type { Episode, HistoryStore, Phase, ToldChange } from "./records";
import { timeOf } from "./times";
import { causeOf, podsWaiting, representativeOf, waitingWorkloads } from "./waiting";

/** A workload that waits now. It gets an episode once it has waited long enough. */
interface Wait {
  /** When each of its waiting pods was first seen, by UID. */
  since: Map<string, number>;
  subjects: Subject[];
  /** The pod that the episode's latest cause is about. Just before a wait ends, `subjects` may be its replacements. */
  stuck?: Subject;
  /** The scheduler has refused one of its pods, so this is more than the moment that every pod is Pending for. */
  wasRefused?: boolean;
  episode?: Episode;
  judgedAt: number;
  judgedRevision?: number;
}

export const SHORTEST_EPISODE_MS = 10_000;
const MOST_PHASES = 50;
/** A pod that fits is about to start, which is no new cause. */
const ABOUT_TO_START = ["fits", "scheduler-disagrees"];

const keyOf = ({ state, pod }: Subject): string =>
  state === "not-created" ? state : (pod.metadata.uid ?? pod.metadata.name);

/** Turns a cluster's changes into episodes. Its caller supplies the time, and decides how much work is done at once. */
export class Recorder {
  private readonly journal: Journal;
  private readonly waits = new Map<string, Wait>();
  private readonly edited = new Set<Episode>();
  private ended: { wait: Wait; end: number }[] = [];
  /** The start of the present stretch of watching. */
  private watchingSince: number | undefined;
  private lastLook: number;
  private briefWaits = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly store: HistoryStore,
    now: number,
  ) {
    this.journal = new Journal(cluster, store.changes({ start: "", end: timeOf(now) }, MOST_CHANGES));
    this.lastLook = Date.parse(store.watched().at(-1)?.end ?? timeOf(now));
    for (const episode of store.openEpisodes()) this.waitOf(formatRowId(episode)).episode = episode;
  }

  note(change: ObjectChange, now: number): void {
    this.journal.note(change, now);
    const { after: pod } = change;
    if (!pod || !isKind(pod, "Pod") || pod.spec.nodeName || !schedulerSaid(pod)) return;
    const subject = subjectOf(this.cluster, pod);
    const wait = Object.assign(this.waitOf(rowIdOf(subject)), { wasRefused: true });
    if (this.watchingSince !== undefined) ensure(wait.since, keyOf(subject), () => now);
  }

  /** The connection is lost. What follows, until the next `look`, is a gap. */
  interrupt(): void {
    this.watchingSince = undefined;
  }

  /** Sees who waits now, and who no longer does. */
  look(now: number): void {
    this.journal.notePools();
    const waiting = waitingWorkloads(this.cluster);
    const isAfterGap = this.watchingSince === undefined;
    for (const [id, wait] of this.waits) {
      if (waiting.has(id)) continue;
      this.waits.delete(id);
      if (wait.episode && isAfterGap)
        this.close(wait.episode, this.lastLook, "It ended while podfit was not watching.");
      else if (wait.episode) this.ended.push({ wait, end: now });
      else if (wait.wasRefused) this.briefWaits++;
    }
    for (const [id, subjects] of waiting) {
      const wait = this.waitOf(id);
      const firstSeen = ({ state, pod }: Subject): number => {
        const created = state === "not-created" ? now : Date.parse(pod.metadata.creationTimestamp ?? "") || now;
        return Math.min(now, isAfterGap ? created : Math.max(created, this.lastLook));
      };
      wait.since = new Map(subjects.map((each) => [keyOf(each), wait.since.get(keyOf(each)) ?? firstSeen(each)]));
      wait.subjects = subjects;
    }
    this.watchingSince ??= now;
    this.lastLook = now;
  }

  /** The work that `look` has left, a workload at a time: first what is new, then what was judged longest ago. */
  *judge(now: number): Generator<"urgent" | "routine"> {
    for (let next = this.ended.pop(); next; next = this.ended.pop()) {
      const { episode, subjects, stuck = representativeOf(subjects) } = next.wait as Wait & { episode: Episode };
      const ending = endingOf(this.cluster, this.journal, episode, stuck, episode.start);
      this.close(episode, next.end, ending);
      yield "urgent";
    }
    const due = [...this.waits].filter(
      ([, wait]) => wait.subjects.length > 0 && wait.judgedRevision !== this.cluster.revision,
    );
    for (const [id, wait] of due.sort(([, a], [, b]) => a.judgedAt - b.judgedAt)) {
      const start = [...wait.since.values()].reduce((a, b) => Math.min(a, b));
      if (!wait.episode && now - start < SHORTEST_EPISODE_MS) continue;
      const isNew = !wait.episode;
      this.update(id, wait, start, now);
      Object.assign(wait, { judgedAt: now, judgedRevision: this.cluster.revision });
      yield isNew ? "urgent" : "routine";
    }
  }

  /** Says whether any episode changed. */
  save(): boolean {
    const watched = { start: timeOf(this.watchingSince ?? this.lastLook), end: timeOf(this.lastLook) };
    const episodes = [...this.edited];
    this.store.write({ episodes, changes: this.journal.takeUnsaved(), watched, briefWaits: this.briefWaits });
    this.edited.clear();
    this.briefWaits = 0;
    return episodes.length > 0;
  }

  private waitOf(id: string): Wait {
    return ensure(this.waits, id, () => ({ since: new Map(), subjects: [], judgedAt: 0 }));
  }

  private close(episode: Episode, end: number, ending: string): void {
    this.edited.add(Object.assign(episode, { end: timeOf(end), ending }));
  }

  private open(id: string, subject: Subject, since: number, phase: Phase): Episode {
    const { kind, namespace, name } = parseRowId(id);
    const row = { kind, namespace, name };
    const start = timeOf(since);
    const attribution = attribute(this.cluster, this.journal, row, subject, start);
    if (since < (this.watchingSince ?? 0) && attribution.changes.length === 0) {
      attribution.explanation += " It began while podfit was not watching.";
    }
    const { cause, summary, pods } = phase;
    const phases = [{ ...phase, at: start }];
    return { id: `${id}@${start}`, ...row, start, pods, cause, summary, ...attribution, phases };
  }

  private update(id: string, wait: Wait, since: number, now: number): void {
    const { cluster, journal } = this;
    const subject = representativeOf(wait.subjects);
    const phase: Phase = { at: timeOf(now), ...causeOf(cluster, subject), pods: podsWaiting(cluster, wait.subjects) };
    const { episode } = wait;
    if (!episode) {
      wait.stuck = subject;
      wait.episode = this.open(id, subject, since, phase);
      this.edited.add(wait.episode);
      return;
    }
    const isStarting = subject.state === "not-starting" || phase.cause === "no-pods";
    if (ABOUT_TO_START.includes(phase.cause) || (isStarting && now - since < SHORTEST_EPISODE_MS)) return;
    wait.stuck = subject;
    const last = episode.phases.at(-1) as Phase;
    const isNewCause = phase.cause !== last.cause || phase.title !== last.title;
    const isNewSize = Math.abs(phase.pods - last.pods) >= last.pods / 4;
    if (!isNewCause && !isNewSize) return;
    episode.phases.splice(MOST_PHASES - 1, 1, phase);
    episode.pods = Math.max(episode.pods, phase.pods);
    if (isNewCause) {
      const isKnown = ({ at, summary }: ToldChange): boolean =>
        episode.changes.some((each) => each.at === at && each.summary === summary);
      const { changes } = attribute(cluster, journal, episode, subject, phase.at);
      const later = changes.filter((change) => change.isCause && !isKnown(change));
      episode.changes = [...episode.changes, ...later].slice(0, MOST_PHASES);
    }
    this.edited.add(episode);
  }
}
