// The types in this folder are the part of each Kubernetes object that podfit keeps, in its own shape.

export type Labels = Readonly<Record<string, string>>;
/** A Kubernetes quantity as written, such as `250m` or `1.5Gi`. */
export type Quantity = string;
export type ResourceList = Readonly<Record<string, Quantity>>;

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid?: string;
  controller?: boolean;
}

export interface ObjectMeta {
  name: string;
  namespace?: string;
  uid?: string;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Labels;
  /** Only those on the allow-list. */
  annotations?: Labels;
  ownerReferences?: OwnerReference[];
  /** Only the managers' names, and not on pods. */
  managedFields?: { manager: string }[];
}

export interface KubeObject<Kind extends string = string> {
  apiVersion: string;
  kind: Kind;
  metadata: ObjectMeta;
}

/** An object of a kind that podfit has no type for. Only fields that bear on placement are kept. */
export interface CustomResource extends KubeObject {
  spec?: Record<string, unknown>;
  status?: Record<string, unknown>;
}

export interface Requirement {
  key: string;
  operator: string;
  values?: string[];
}

export interface LabelSelector {
  matchLabels?: Labels;
  matchExpressions?: Requirement[];
}

export interface NodeSelectorTerm {
  matchExpressions?: Requirement[];
  matchFields?: Requirement[];
}

export interface NodeSelector {
  nodeSelectorTerms: NodeSelectorTerm[];
}

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
}
