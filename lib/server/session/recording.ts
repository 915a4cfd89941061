import { messageOf } from "@/lib/base/errors";
import type { WritableCluster } from "@/lib/cluster/cluster";
import { Recorder } from "@/lib/features/history/recorder";
import type { HistoryStore } from "@/lib/features/history/records";
import type { Source } from "@/lib/sources/source";

const SHORTEST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 5000;
/** Routine work is followed by a pause this many times as long, which keeps it near 2% of a core. */
const PAUSE_FACTOR = 50;
const SLICE_MS = { urgent: 50, routine: 10 };

/** Runs the recorder beside a live source, whether or not a page is open. */
export class Recording {
  private readonly recorder: Recorder;
  private readonly stopObserving: () => void;
  private timer: NodeJS.Timeout | undefined;
  private lookAt = 0;
  /** Set if the recorder itself failed. It then tries again at the next round. */
  problem: string | undefined;

  constructor(
    cluster: WritableCluster,
    private readonly source: Source,
    store: HistoryStore,
    private readonly changed: () => void,
  ) {
    this.recorder = new Recorder(cluster, store, Date.now());
    this.stopObserving = cluster.observe((change) => this.recorder.note(change, Date.now()));
    this.round();
  }

  stop(): void {
    clearTimeout(this.timer);
    this.stopObserving();
  }

  private round(): void {
    let isBehind = false;
    try {
      if (this.source.status().state === "ready") isBehind = this.record();
      else this.recorder.interrupt();
      this.problem = undefined;
    } catch (error) {
      this.problem = `The history could not be recorded: ${messageOf(error)}`;
    }
    const pause = this.lookAt > Date.now() ? this.lookAt - Date.now() : SHORTEST_PAUSE_MS;
    this.timer = setTimeout(() => this.round(), isBehind ? SLICE_MS.urgent : pause);
  }

  /** Says whether new episodes are still waiting for their turn. */
  private record(): boolean {
    const [now, started] = [Date.now(), performance.now()];
    const isFirst = this.lookAt === 0;
    const isLooking = now >= this.lookAt;
    if (isLooking) this.recorder.look(now);
    const looked = performance.now();
    let isBehind = false;
    // Right after the start, the first screen needs this thread more than the history does.
    for (const urgency of isFirst ? [] : this.recorder.judge(now)) {
      if (performance.now() - looked < SLICE_MS[urgency]) continue;
      isBehind = urgency === "urgent";
      break;
    }
    if (this.recorder.save()) this.changed();
    const pause = Math.max(SHORTEST_PAUSE_MS, PAUSE_FACTOR * (performance.now() - started));
    if (isLooking) this.lookAt = now + Math.min(pause, LONGEST_PAUSE_MS);
    return isBehind;
  }
}
