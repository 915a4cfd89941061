import { unique } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import type { JsonObject, Path } from "@/lib/base/json-tree";
import { isPending } from "@/lib/k8s/pods";
import type { Schema } from "@/lib/k8s/readers/custom-resource";
import type { Pod } from "@/lib/k8s/types/pod";
import type { UpgradeOptions } from "../chart/upgrade";
import type { FieldEdit } from "./fields";
import type { CloudPool, PoolChange } from "./node-pool";
import type { PlacementChange } from "./placement";
import { type NamedObject, targetOf } from "./target";

/** The chart of a release. A release does not record where its chart came from, so `example` is only a hint. */
export interface ChartSource {
  release: string;
  namespace?: string;
  version?: string;
  example: string;
}

/** Fields to set in a custom resource, or in any object that takes a merge patch. */
export interface ResourceEdit {
  type: "resource";
  object: NamedObject & { apiVersion?: string };
  before: JsonObject;
  fields: FieldEdit[];
  schema?: Schema;
  /** Parents to remove afterwards, if nothing else is in them by then. */
  prune?: Path[];
}

/** A change to the manifest of one object. */
export type ObjectEdit = ResourceEdit | { type: "workload"; object: NamedObject; change: PlacementChange };

/** `inNamespace`: the patch's target names the namespace too. */
export type KustomizeEdit = ObjectEdit & { inNamespace?: boolean };

/** Each place that can hold Helm values. A manager's structured values take a `ResourceEdit` instead. */
export type ValuesDestination = { object: NamedObject } & (
  | { type: "helm-upgrade"; chart: ChartSource; options?: UpgradeOptions }
  /** For the user's own file: no command sets them. */
  | { type: "values-file" }
  | { type: "values-text"; field: Path }
  | { type: "new-chart-config" }
  | { type: "eks-addon"; cluster?: string }
  | { type: "aks-extension"; resourceGroup?: string; cluster?: string; isArc: boolean }
);

export type ValuesEdit = ValuesDestination & { fields: FieldEdit[] };

export type Action =
  | ObjectEdit
  | ValuesEdit
  /** An edit for the user's files, which no command makes. */
  | { type: "in-source"; object: NamedObject; edit: ObjectEdit }
  /** Patches for the user's kustomization, or for the list at `list.path` in a manager's object. */
  | {
      type: "kustomize";
      object: NamedObject;
      edits: KustomizeEdit[];
      list?: { path: Path; before: JsonObject };
      remove?: boolean;
    }
  | { type: "patch"; object: NamedObject; patchType: "merge" | "json"; patch: unknown }
  /** For fields that cannot be edited. It starts from the live object, since podfit keeps only a part of it. */
  | { type: "recreate"; object: NamedObject; patch: unknown }
  /** Creates a patched copy of the live object. */
  | { type: "copy"; object: NamedObject; patch: unknown }
  /** Starts a Job from a CronJob's template. `exclusive`: only if it has no active Job, and as its active one. */
  | { type: "run-cron-job"; object: NamedObject; job: string; exclusive: boolean }
  | { type: "apply"; manifests: JsonObject[] }
  /** Any other verb, on objects of one kind and namespace. An empty name leaves the choice to a selector in `args`. */
  | { type: "call"; tool: "kubectl" | "helm"; verb: string; objects: NamedObject[]; args: string[] }
  | { type: "node-pool"; pool: CloudPool; change: PoolChange }
  /** Shows what these values change in the rendered chart. */
  | { type: "compare-renders"; chart: ChartSource; fields: FieldEdit[] }
  | { type: "note-generation"; object: NamedObject }
  /** Waits until the controller has seen the object's present generation, or the one after the noted one. */
  | { type: "await-generation"; object: NamedObject; generation: "present" | "next" }
  | { type: "sleep"; seconds: number }
  /** The fix goes on if `action` fails. */
  | { type: "try"; action: Action; otherwise?: Action };

export type ActionOf<Type extends Action["type"]> = Extract<Action, { type: Type }>;

export type Step = Action & {
  /** What restarts or is evicted. */
  disrupts?: string[];
  /** The same in a few words, to stand beside a copy button. */
  warnings?: string[];
  notes?: string[];
  /** A field of `object` that this step changes on the side. It shows in the diff, but is not for the user's file. */
  sideEdit?: { object: NamedObject; path: string[]; from: unknown; to: unknown };
  undo?: Step[];
};

export function kubectl(verb: string, objects: NamedObject | NamedObject[], ...args: string[]): Action {
  return { type: "call", tool: "kubectl", verb, objects: [objects].flat(), args };
}

export function withUndo(action: Step, ...undo: Step[]): Step {
  return { ...action, undo };
}

export function createObject(object: NamedObject, ...args: string[]): Step {
  return withUndo(kubectl("create", object, ...args), kubectl("delete", object));
}

/** kubectl can wait for ever on a pod that comes back at once under the same name, so it never waits unbounded. */
export function deletePods(pods: Pod[], wait = "--wait=false"): Step[] {
  if (pods.length === 0) return [];
  const action = kubectl("delete", pods.map(targetOf), "--ignore-not-found", wait);
  if (!pods.every(isPending)) return [action];
  const notes = [
    `The command deletes the Pending ${pods.length === 1 ? "pod" : "pods"} ${listed(pods.map(({ metadata }) => metadata.name))}, to be created again.`,
  ];
  return [{ ...action, notes, warnings: [`Deletes ${counted(pods.length, "Pending pod")}`] }];
}

/** The step, with more to say about it. */
export function describing(step: Step, more: Pick<Step, "disrupts" | "warnings" | "notes">): Step {
  const all = (key: keyof typeof more): string[] => unique([...(step[key] ?? []), ...(more[key] ?? [])]);
  return { ...step, disrupts: all("disrupts"), warnings: all("warnings"), notes: all("notes") };
}

/** What the API server set, and would refuse or misread in a new object. */
export const SERVER_METADATA = { uid: null, resourceVersion: null, creationTimestamp: null };
