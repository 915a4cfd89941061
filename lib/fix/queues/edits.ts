import { formatPath, type JsonObject } from "@/lib/base/json-tree";
import { capitalise } from "@/lib/base/prose";
import { apiGroup } from "@/lib/k8s/kinds";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { FieldEdit } from "../plan/fields";
import { type FixPlan, planOf, platformRequest, type UntitledDraft } from "../plan/plan";
import { patchedResource, reversed } from "../plan/resource-patch";
import { type ResourceEdit, withUndo } from "../plan/steps";
import { type NamedObject, nameOf, targetOf } from "../plan/target";
import type { QueueContext } from "./check";

/** Several projects have a kind called Workload or Queue, so kubectl is told the group. */
export function objectName(object: KubeObject): NamedObject {
  const group = apiGroup(object.apiVersion);
  return { ...targetOf(object), resource: group.includes(".") ? `${object.kind.toLowerCase()}.${group}` : undefined };
}

/** A patch of some fields with its undo, and the object that the API server makes of it. */
export function editOf<Edited extends KubeObject>(
  object: Edited,
  fields: FieldEdit[],
): { draft: UntitledDraft; after: Edited } {
  const target = objectName(object);
  const edit: ResourceEdit = { type: "resource", object: target, before: object as unknown as JsonObject, fields };
  const paths = fields.map(({ path }) => formatPath(path));
  return {
    draft: { target, paths, steps: [withUndo(edit, reversed(edit))] },
    after: patchedResource(edit) as unknown as Edited,
  };
}

/** A fix for the queue's owner, with the message to send them. */
export function forQueueOwner({ standing }: QueueContext, wish: string, why: string, draft: UntitledDraft): FixPlan {
  return planOf({ title: capitalise(wish), ...platformRequest(wish, nameOf(standing.owner), why), ...draft });
}
