import type { Subject } from "@/lib/cluster/subject";
import type { Cause } from "@/lib/diagnose/cause";

/** The words for one cause. */
export interface CauseMessage {
  /** A clause that holds the identifiers, in lower case and without a full stop. */
  says: string;
  /** What to do, to follow "the platform team must". Where nobody must act, a clause of its own. */
  next?: string;
  /** The next cause explains this one, and these words join the two. */
  leadsOn?: string;
  /** A heading that is the same for all workloads with this cause. */
  title: string;
}

export type MessageFor = (cause: Cause, subject: Subject) => CauseMessage;

/** `messageFor` gives the words for a cause that lies within this one. */
export type CauseMessages<Some extends Cause> = {
  [Code in Some["code"]]: (cause: Some & { code: Code }, subject: Subject, messageFor: MessageFor) => CauseMessage;
};

export function isOfDaemonSet({ workload, pod }: Subject): boolean {
  return (workload ?? pod.metadata.ownerReferences?.[0])?.kind === "DaemonSet";
}
