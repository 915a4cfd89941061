import { maxBy } from "@/lib/base/collections";
import type { CauseOf } from "@/lib/diagnose/cause";
import { provisioningCure } from "@/lib/diagnose/cures";
import type { ProvisioningProblem } from "@/lib/diagnose/provisioning";
import { isNodeKey } from "@/lib/diagnose/volume-ties";
import { isDefaultClass, NO_PROVISIONER, SELECTED_NODE, waitsForConsumer } from "@/lib/k8s/claims";
import type { PersistentVolumeClaim, StorageClass } from "@/lib/k8s/types/storage";
import { replacesDeletedPods, unscheduledPods } from "../plan/patch-target";
import { type Action, deletePods, kubectl, SERVER_METADATA, withUndo } from "../plan/steps";
import { targetOf } from "../plan/target";
import { COST } from "../search/costs";
import {
  type AdviceContext,
  type Adviser,
  advise,
  askPlatform,
  checkWith,
  platformTask,
  type Ranked,
  setFields,
  task,
} from "./adviser";

const DEFAULT_CLASS = "storageclass.kubernetes.io/is-default-class";
const PROVISIONER_NOTE = "Not verified: podfit cannot check that the class's provisioner makes the volume.";

/** The default class, or else one whose driver is current and which waits for the pod's zone. */
function likeliestClass({ classes, meant }: CauseOf<"claim-unbound">): StorageClass | undefined {
  const merit = (each: StorageClass): number =>
    8 * Number(each.metadata.name === meant) +
    4 * Number(isDefaultClass(each)) +
    2 * Number(!each.provisioner.startsWith("kubernetes.io/")) +
    Number(waitsForConsumer(each));
  return maxBy(
    classes.filter((each) => each.provisioner !== NO_PROVISIONER || each.metadata.name === meant),
    merit,
  );
}

/** The scheduler can miss a claim's update, and then waits five minutes. */
function retryNow({ target }: AdviceContext): Action[] {
  return replacesDeletedPods(target) ? deletePods(unscheduledPods(target)) : [];
}

/** A claim that never had a class may be given one. An empty name is a choice, and cannot be changed. */
function giveClass(claim: PersistentVolumeClaim, storageClass: StorageClass, context: AdviceContext): Ranked[] {
  if (claim.spec.storageClassName !== undefined) return [];
  const { name } = storageClass.metadata;
  const { poolsAfter } = checkWith(context, [
    { ...claim, spec: { ...claim.spec, storageClassName: name } } as PersistentVolumeClaim,
  ]);
  const common = { poolsAfter, notes: [PROVISIONER_NOTE] };
  const edit = setFields(targetOf(claim), ["spec"], {}, { storageClassName: name });
  const onClaim = advise(COST.mendOther, {
    title: `Give claim ${claim.metadata.name} the StorageClass ${name}`,
    ...edit,
    steps: [{ ...edit.steps[0], undo: undefined }, ...retryNow(context)],
    weakens: ["A claim's class cannot be changed again."],
    ...common,
  });
  const why = `claim ${claim.metadata.name} names no class, and there is no default`;
  const asDefault = advise(COST.mendOther + 1, {
    title: `Make ${name} the default StorageClass`,
    ...setFields(
      targetOf(storageClass),
      ["metadata", "annotations"],
      { [DEFAULT_CLASS]: storageClass.metadata.annotations?.[DEFAULT_CLASS] },
      { [DEFAULT_CLASS]: "true" },
    ),
    weakens: [`Every claim without a class gets ${name}, in every namespace.`],
    ...common,
    ...askPlatform(context, `make ${name} the default StorageClass`, why),
  });
  return isDefaultClass(storageClass) ? onClaim : [...onClaim, ...asDefault];
}

/** A claim's class is immutable, and deleting a claim is never proposed. A class of that name cures it as it is. */
function copyClass(claim: string, missing: string, model: StorageClass, context: AdviceContext): Ranked[] {
  const { name } = model.metadata;
  const target = { kind: "StorageClass", name: missing };
  const patch = { metadata: { ...SERVER_METADATA, name: missing, annotations: null, labels: null } };
  const why = `claim ${claim} names that class, which does not exist`;
  return advise(COST.mendOther, {
    title: `Create StorageClass ${missing} as a copy of ${name}`,
    target,
    steps: [withUndo({ type: "copy", object: targetOf(model), patch }, kubectl("delete", target))],
    notes: [
      PROVISIONER_NOTE,
      `A claim's class cannot be edited. To use ${name} itself, name it in the manifest of a new claim.`,
    ],
    ...askPlatform(context, `create StorageClass ${missing}, like ${name}`, why),
  });
}

function mendProvisioning(problem: ProvisioningProblem, context: AdviceContext): Ranked[] {
  const { claim, provisioner, event } = problem;
  const { namespace } = context.target.ref;
  const cure = provisioningCure(problem);
  if (problem.type === "access-mode") {
    return task(COST.mendOther, cure, {
      target: { kind: "PersistentVolumeClaim", namespace, name: claim },
      weakens: ["With ReadWriteOnce, all pods that use the claim must run on one node."],
      notes: ["A claim's access modes cannot be edited. This one has no volume yet, so no data is lost."],
    });
  }
  const notes = [
    event
      ? `It says: ${event}`
      : "No node has registered that driver, and it has no CSIDriver object. A cloud's driver also needs permission to create disks.",
  ];
  const target = { kind: "CSIDriver", name: provisioner };
  return platformTask(context, COST.mendOther, cure, `claim ${claim} gets no volume`, { target, notes });
}

export const mendClaim: Adviser = (cause, context) => {
  if ((cause.code === "claim-unbound" || cause.code === "awaiting-volume") && cause.problem)
    return mendProvisioning(cause.problem, context);
  if (cause.code !== "claim-unbound" || cause.released) return [];
  const { reason, claim } = cause;
  const storageClass = likeliestClass(cause);
  if (!storageClass) return [];
  if (reason.why === "no-class" && claim) return giveClass(claim, storageClass, context);
  if (reason.why !== "class-missing" || !reason.storageClass) return [];
  const copy = copyClass(reason.claim, reason.storageClass, storageClass, context);
  if (!cause.meant) return copy;
  const target = { kind: "PersistentVolumeClaim", namespace: context.target.ref.namespace, name: reason.claim };
  const notes = ["A claim's class cannot be edited. This one has no volume yet, so no data is lost."];
  return [
    ...task(COST.mendOther, `create claim ${reason.claim} again with StorageClass ${cause.meant}`, { target, notes }),
    ...copy,
  ];
};

/** The usual recovery deletes the claim. There is no command for it, so that nobody loses data by pasting one. */
function startEmpty(claim: string, when: string, { target: { ref } }: AdviceContext): Ranked[] {
  const recreate =
    ref.kind === "StatefulSet" ? "The StatefulSet then creates a new, empty claim." : "Then create the claim again.";
  return advise(COST.shrinkToRoom, {
    title: `If ${when}, delete claim ${claim} and then its pod, and start with an empty volume`,
    target: { kind: "PersistentVolumeClaim", namespace: ref.namespace, name: claim },
    weakens: [`All data of claim ${claim} is lost for good.`],
    alsoNeeds: ["The program must be able to refill the volume from its other replicas or from a backup."],
    notes: [`${recreate} podfit prints no command for a step that loses data.`],
  });
}

function forgetNode(claim: PersistentVolumeClaim, node: string, context: AdviceContext): Ranked[] {
  const wish = `the annotation ${SELECTED_NODE} from claim ${claim.metadata.name}`;
  return advise(COST.mendOther, {
    title: `Remove ${wish}, which has no volume yet`,
    ...setFields(targetOf(claim), ["metadata", "annotations"], { [SELECTED_NODE]: node }, { [SELECTED_NODE]: null }),
    notes: [PROVISIONER_NOTE],
    ...askPlatform(context, `remove ${wish}`, `it names ${node}, which has left the cluster`),
  });
}

/** A volume that is gone, or whose node is. */
export const leaveLostVolume: Adviser = (cause, context) => {
  const { ref } = context.target;
  if (cause.code === "volume" && (cause.reason.code === "claim-lost" || cause.reason.code === "volume-missing")) {
    const { claim, volume } = cause.reason;
    const why = `claim ${claim} is bound to it, and it is gone`;
    const restore = platformTask(context, COST.mendOther, `restore volume ${volume}`, why, { target: ref });
    return [...restore, ...startEmpty(claim, "the volume cannot be restored", context)];
  }
  if (cause.code === "nodes-unwell" && cause.symptom.mayBeLost) {
    const { tie } = cause.scope;
    return tie && isNodeKey(tie.key)
      ? startEmpty(tie.claim, `${tie.values.join(" or ")} is gone for good`, context)
      : [];
  }
  if (cause.code !== "volume-stranded" || cause.nodes.length > 0 || !isNodeKey(cause.key)) return [];
  const node = cause.values.join(" or ");
  const claim = context.cluster.get("PersistentVolumeClaim", cause.claim, ref.namespace);
  if (claim && !claim.spec.volumeName) return forgetNode(claim, node, context);
  const notes = ["A new node does not help: it has another name, and none of the data."];
  const why = `the data of claim ${cause.claim} is on that node's disk`;
  const target = { kind: "Node", name: node };
  const revive = platformTask(context, COST.mendOther, `bring node ${node} back`, why, { target, notes });
  return [...revive, ...startEmpty(cause.claim, `${node} is gone for good`, context)];
};
