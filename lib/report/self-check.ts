import { groupBy, sumBy } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import { code, quote } from "@/lib/base/prose";
import type { Subject } from "@/lib/cluster/subject";
import { schedulerSaid } from "@/lib/diagnose/events";
import { once } from "@/lib/diagnose/pool-reasons";
import { DEFAULT_SCHEDULER } from "@/lib/k8s/pods";
import { OLDEST_KNOWN_MINOR } from "@/lib/k8s/version";
import type { FilterResult } from "@/lib/scheduler/filter-result";
import { conditionMessage } from "@/lib/scheduler/message";
import { hasKnownScheduler } from "@/lib/scheduler/profiles";
import { type DecodedMessage, type DecodedPhrase, decodeMessage, UNRECOGNISED } from "./decoder/decode";

export type LikelyCause = "stale" | "other-scheduler" | "profile" | "unread" | "version";

/** The message that podfit rebuilds from its own verdicts, beside the one in the pod's condition. */
export interface SelfCheck {
  agrees: boolean;
  text: string;
  scheduler: string;
  /** Absent when podfit finds a node, or cannot tell. */
  rebuilt?: string;
  likelyCause?: LikelyCause;
}

/** The counts by reason, whatever release worded them. */
function substance({ total, reasons }: DecodedMessage): string {
  const kindOf = ({ id, text }: DecodedPhrase): string => (id === "insufficient" || id === UNRECOGNISED ? text : id);
  const tried = reasons.filter(({ id }) => id !== "skipped");
  const entries = [...groupBy(tried, kindOf)].map(
    ([kind, alike]) => `${kind} ${sumBy(alike, (each) => each.count ?? 0)}`,
  );
  return `${total}: ${entries.sort()}`;
}

function explainDifference(
  { pod }: Subject,
  { cluster, verdict, unknown }: FilterResult,
  said: DecodedMessage | undefined,
): [LikelyCause, string] {
  const { schedulerName = DEFAULT_SCHEDULER } = pod.spec;
  const { version, nodes } = cluster;
  if (verdict === "unknown" || unknown.length > 0 || cluster.gap("Node") || cluster.gap("Pod")) {
    return ["unread", "podfit could not read or model everything that the scheduler sees"];
  }
  if (!hasKnownScheduler(cluster, pod))
    return ["other-scheduler", `the pod is left to ${code(schedulerName)}, and podfit follows the default scheduler`];
  if (said?.total !== undefined && said.total !== nodes.length) {
    return [
      "stale",
      `the message is stale: it counts ${counted(said.total, "node")}, and there are now ${nodes.length}`,
    ];
  }
  const foreign = said?.reasons.find(({ id, text }) => id === UNRECOGNISED || text.includes("scheduler-enforced"));
  if (foreign)
    return ["profile", `${quote(foreign.text)} comes from a plugin, extender or profile that podfit cannot see`];
  if (version.beyondKnown || version.minor < OLDEST_KNOWN_MINOR)
    return ["version", `podfit was not checked against the scheduler of ${version.text}`];
  return [
    "stale",
    "the message is probably stale, since the scheduler tries a pod again only when something changes or after five minutes; if it stays, the scheduler may have a profile of its own",
  ];
}

/** Undefined when the scheduler has said nothing of the pod. */
export function selfCheck(subject: Subject, filterResult: FilterResult): SelfCheck | undefined {
  const scheduler = subject.state === "pending" ? schedulerSaid(subject.pod) : undefined;
  if (!scheduler) return undefined;
  const rebuilt = once(filterResult, conditionMessage, () => conditionMessage(filterResult));
  if (rebuilt === scheduler)
    return { agrees: true, text: "Agrees with the scheduler, word for word.", scheduler, rebuilt };
  const [[said], [ours]] = [decodeMessage(scheduler), decodeMessage(rebuilt ?? "")];
  if (said && ours && substance(said) === substance(ours)) {
    const text =
      "Agrees with the scheduler on every reason and count; only the wording or the part on preemption differs.";
    return { agrees: true, text, scheduler, rebuilt };
  }
  const [likelyCause, why] = explainDifference(subject, filterResult, said);
  return { agrees: false, text: `Differs from the scheduler's message: ${why}.`, scheduler, rebuilt, likelyCause };
}
