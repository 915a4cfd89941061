import { listed } from "@/lib/base/english";
import { code, codes, quote } from "@/lib/base/prose";
import type {
  CauseOf,
  Holder,
  Released,
  StorageCause,
  VolumeObstacle,
  VolumeReason,
  VolumeTie,
} from "@/lib/diagnose/cause";
import { isTemplateClaim, provisioningCure, releaseCure } from "@/lib/diagnose/cures";
import type { ProvisioningProblem } from "@/lib/diagnose/provisioning";
import { isNodeKey } from "@/lib/diagnose/volume-ties";
import { isDefaultClass, NO_PROVISIONER, SELECTED_NODE } from "@/lib/k8s/claims";
import { namesOf } from "@/lib/k8s/kinds";
import { domainNoun } from "@/lib/k8s/words";
import { type Reason, reasonClause } from "@/lib/scheduler/reasons";
import type { CauseMessage, CauseMessages } from "../cause-message";
import { holderList, place, quoteIfAny } from "../phrases";
import { deviceMessage } from "./devices";

function whereabouts({ key, values }: Omit<VolumeTie, "claim">): string {
  const noun = isNodeKey(key) ? "node" : domainNoun(key);
  const labels = values.map((value) => `${key}=${value}`);
  return noun === "domain" ? codes(labels, "or") : `${noun} ${codes(values, "or")}`;
}

function stranded(cause: CauseOf<"volume-stranded">): CauseMessage {
  const { claim, pool, nodes, deselected, key } = cause;
  const where = whereabouts(cause);
  const tied = `claim ${code(claim)} is tied to ${where}`;
  const title = `A volume is tied to ${where}`;
  if (deselected)
    return {
      says: `${tied}, which the pod's own selector rules out`,
      next: "widen the selector, since the volume cannot move",
      title,
    };
  if (isNodeKey(key) && nodes.length === 0) {
    const next = cause.volume
      ? "bring that node back, or accept that the data on its disk is lost and start with a new claim"
      : `remove the claim's annotation ${code(SELECTED_NODE)}, as it has no volume yet`;
    return { says: `${tied}, which is no longer in the cluster`, next, title };
  }
  return {
    says: `${tied}, where ${nodes.length === 0 ? "the cluster" : `pool ${code(pool)}`} has no node`,
    next: `add a node of pool ${code(pool)} there, as no edit to the workload moves the volume`,
    title,
  };
}

export function provisioningMessage(problem: ProvisioningProblem): CauseMessage {
  const [claim, provisioner] = [`claim ${code(problem.claim)}`, code(problem.provisioner)];
  const [said, next] = [quote(problem.event ?? ""), provisioningCure(problem)];
  switch (problem.type) {
    case "access-mode":
      return {
        says: `${claim} asks for ${codes(problem.modes)}, which provisioner ${provisioner} does not offer (${said})`,
        next,
        title: `${provisioner} does not offer ${codes(problem.modes)}`,
      };
    case "no-driver":
      return {
        says: `${claim} waits for a volume from CSI driver ${provisioner}, which is not installed`,
        next,
        title: `CSI driver ${provisioner} is not installed`,
      };
    case "failed":
      return {
        says: `${claim} gets no volume, because provisioner ${provisioner} fails (${said})`,
        next,
        title: `${provisioner} provides no volume`,
      };
  }
}

function releasedMessage({ volume, claim }: Released): CauseMessage {
  const { namespace, name } = volume.spec.claimRef ?? {};
  return {
    says: `claim ${code(claim)} has no volume, because ${code(volume.metadata.name)}, which would suit it, is ${code("Released")} and its ${code("claimRef")} still names a deleted claim ${code(`${namespace}/${name}`)}`,
    next: `${releaseCure(volume, claim)}, or create another`,
    title: "A released volume is not free yet",
  };
}

function unbound({ reason, claim, classes, meant, event, problem, released }: CauseOf<"claim-unbound">): CauseMessage {
  if (released) return releasedMessage(released);
  if (problem) return provisioningMessage(problem);
  const names = namesOf(classes);
  const said = `${clauseOf(reason)}${quoteIfAny(event)}`;
  const choose =
    names.length > 0
      ? `name StorageClass ${codes(meant ? [meant] : names, "or")}`
      : "install a storage driver and a StorageClass";
  if (reason.why === "class-missing") {
    const create = `create StorageClass ${code(reason.storageClass ?? "")}, unless the claim can be made again with ${codes(names, "or")}`;
    const next = meant
      ? `recreate the claim, which holds no data yet, and ${choose}`
      : names.length > 0
        ? create
        : choose;
    return {
      says: `${said}${meant ? `, while ${code(meant)} does` : ""}`,
      next,
      title: `StorageClass ${code(reason.storageClass ?? "")} does not exist`,
    };
  }
  if (reason.why === "no-class") {
    const optedOut = claim?.spec.storageClassName === "";
    const why = optedOut
      ? `sets ${code('storageClassName: ""')}, which turns the default StorageClass off, and no existing volume suits it`
      : classes.some(isDefaultClass)
        ? "names no StorageClass, and has not been given the default one"
        : "names no StorageClass and the cluster has no default one";
    return {
      says: `claim ${code(reason.claim)} ${why}, so nothing will provision its volume`,
      next:
        names.length > 0
          ? `${choose} on the claim${optedOut ? "" : ", or ask the platform team to make one the default"}`
          : choose,
      title: "A claim has no StorageClass",
    };
  }
  const provisioner = classes.find(({ metadata }) => metadata.name === reason.storageClass)?.provisioner;
  const volume = claim?.spec.volumeName;
  if (volume)
    return {
      says: `${said} (${code(volume)})`,
      next: "check that the volume exists, is free, and suits the claim",
      title: "A claim is not bound to its volume",
    };
  const next =
    provisioner === NO_PROVISIONER
      ? "create a volume for it, since the class has no provisioner"
      : `check that provisioner ${code(provisioner ?? "")} is running and working`;
  return { says: said, next, title: `StorageClass ${code(reason.storageClass ?? "")} provides no volume` };
}

const OBSTACLES: Record<VolumeObstacle, string> = {
  elsewhere: "the free ones are on other nodes or differ in mode or labels",
  mismatch: "the free ones lack its access mode",
  released: "one is `Released`, and stays unusable until its `claimRef` is cleared",
  "too-small": "the free ones are too small",
  taken: "all are bound to other claims",
};

const REMEDIES: Partial<Record<VolumeReason["code"], string>> = {
  "claim-missing": "create the claim, or correct its name",
  "claim-lost": "restore the volume",
  "volume-missing": "restore the volume",
  "claim-deleting": "let the deletion finish, and create the claim again",
  "claim-not-owned": "rename the pod or its volume",
  "claim-in-use": "stop the other pod, or give this one a claim of its own",
  "disk-in-use": "mount the disk read-only in both, or use another node",
  "volume-limit": "add a node, or use a machine type that attaches more volumes",
  "no-volume-to-bind": "provide a volume that these nodes can reach",
  "no-storage-capacity": "add storage, unless the claim can be smaller",
};

function clauseOf(reason: Reason, holders: Holder[] = []): string {
  return reasonClause(reason, { many: true, name: () => holderList(holders) });
}

export const storageMessages: CauseMessages<StorageCause> = {
  "volume-stranded": stranded,
  "volume-confines": (tie) => ({
    says: `claim ${code(tie.claim)} ties it to ${whereabouts(tie)}`,
    title: `A volume is tied to ${whereabouts(tie)}`,
  }),
  "volumes-apart": ({ claims }) => ({
    says: `no node can reach all its volumes: ${listed(claims.map((tie) => `claim ${code(tie.claim)} is tied to ${whereabouts(tie)}`))}`,
    next: "copy one volume's data to a new claim beside the other",
    title: "Volumes in different places",
  }),
  "claim-unbound": unbound,
  volume: ({ reason, holders, obstacle, released, scope }, subject) => {
    if (released) return releasedMessage(released);
    const isRemade = reason.code === "claim-missing" && isTemplateClaim(reason.claim, subject);
    const isLocal = ["volume-limit", "disk-in-use", "no-volume-to-bind", "no-storage-capacity"].includes(reason.code);
    const clause = `${clauseOf(reason, holders)}${obstacle ? ` (${OBSTACLES[obstacle]})` : ""}`;
    return {
      says: isLocal ? `on ${place(scope).name}, ${clause}` : clause,
      next: isRemade ? "delete the pod, so that its StatefulSet makes both again" : REMEDIES[reason.code],
      title: `Storage: ${reason.code.replaceAll("-", " ")}`,
    };
  },
  devices: deviceMessage,
};
