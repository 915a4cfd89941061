import type { Actor } from "@/lib/causes/actor";
import type { Writing } from "@/lib/edits/writing";

export interface Fix extends Writing {
  title: string;
  /** The changed pod was evaluated again, with all replicas and the rollout, and fits. */
  verified: boolean;
  /** Everywhere it could then land. */
  poolsAfter: string[];
  /** The pool that it aims at, if one. */
  pool?: string;
  actor: Actor;
  /** What restarts or is evicted. */
  disrupts: string[];
  /** Guarantees that it gives up. */
  weakens: string[];
  /** What else must change, which podfit cannot check. */
  alsoNeeds: string[];
  /** A short message to send to whoever must act. */
  request?: string;
}
