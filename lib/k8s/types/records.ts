import type { KubeObject, Labels } from "./meta";

/** Both event APIs are reduced to this form. Only events about scheduling, scaling and starting are kept. */
export interface Event extends KubeObject<"Event"> {
  involvedObject: { kind?: string; namespace?: string; name?: string; uid?: string };
  type?: string;
  reason?: string;
  message?: string;
  /** When it last happened, whichever field said so. */
  lastTimestamp?: string;
  reportingComponent?: string;
}

/** Only the cluster autoscaler's status is kept. */
export interface ConfigMap extends KubeObject<"ConfigMap"> {
  data?: Labels;
}
