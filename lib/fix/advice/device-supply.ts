import { unique } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import type { Cluster } from "@/lib/cluster/cluster";
import type { CauseOf } from "@/lib/diagnose/cause";
import { fullName } from "@/lib/k8s/kinds";
import type { ResourceClaim, ResourceSlice } from "@/lib/k8s/types/device";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { Node } from "@/lib/k8s/types/node";
import type { OfferedDevice, Shortage } from "@/lib/scheduler/plugins/dynamic-resources/reasons";
import { stoppedBy } from "@/lib/scheduler/plugins/dynamic-resources/supply-words";
import type { ReasonOf } from "@/lib/scheduler/reasons";
import { kubectl } from "../plan/steps";
import { targetOf } from "../plan/target";
import { COST } from "../search/costs";
import {
  type AdviceContext,
  type Adviser,
  askPlatform,
  checkWith,
  ifItWorks,
  platformTask,
  type Ranked,
} from "./adviser";

/** More holders than this are not worth naming one by one. */
const MOST_HOLDERS = 12;

/** A subset of the objects with which the workload still runs, found by leaving out one at a time. */
function fewest<Changed extends KubeObject>(objects: Changed[], context: AdviceContext): Changed[] {
  const works = (some: Changed[]): boolean => some.length > 0 && checkWith(context, some).poolsAfter.length > 0;
  if (!works(objects)) return [];
  return objects.reduce((kept, object) => {
    const rest = kept.filter((each) => each !== object);
    return works(rest) ? rest : kept;
  }, objects);
}

function slicesOf(cluster: Cluster, devices: OfferedDevice[]): ResourceSlice[] {
  return cluster
    .list("ResourceSlice")
    .filter(({ spec }) => devices.some(({ driver, pool }) => driver === spec.driver && pool === spec.pool.name));
}

function liftRules(shortage: Shortage, context: AdviceContext): Ranked[] {
  const { cluster } = context;
  const names = unique(
    stoppedBy(shortage, "tainted").flatMap(({ taints }) => taints.flatMap(({ rule }) => rule ?? [])),
  );
  const rules = names.flatMap((name) => cluster.get("DeviceTaintRule", name) ?? []);
  // A rule that selects no device taints nothing, and so stands in for one that is gone.
  const idle = rules.map((rule) => ({ ...rule, spec: { ...rule.spec, deviceSelector: { device: "" } } }));
  const gone = fewest(idle, context);
  const [first] = gone;
  if (!first) return [];
  const wish = `DeviceTaintRule ${listed(gone.map(({ metadata }) => metadata.name))}, if the devices are fit for use again`;
  const draft = {
    title: `Delete ${wish}`,
    target: targetOf(first),
    steps: [kubectl("delete", gone.map(targetOf))],
    weakens: ["Any claim can then get these devices."],
    ...askPlatform(context, `delete ${wish}`, "the only free devices are tainted"),
  };
  return ifItWorks(COST.otherTeam, draft, context, gone);
}

function liftDriverTaints(shortage: Shortage, context: AdviceContext): Ranked[] {
  const devices = stoppedBy(shortage, "tainted").flatMap(({ taints, device }) =>
    taints.some(({ rule }) => !rule) ? device : [],
  );
  const [first] = devices;
  if (!first) return [];
  const isMeant = (name: string): boolean => devices.some((device) => device.name === name);
  const untainted = slicesOf(context.cluster, devices).map((slice) => ({
    ...slice,
    spec: {
      ...slice.spec,
      devices: slice.spec.devices?.map((each) => (isMeant(each.name) ? { ...each, taints: undefined } : each)),
    },
  }));
  const wish = `${listed(devices.map(({ name }) => name))} in device pool ${first.pool}, so that driver ${first.driver} lifts its taint`;
  const draft = {
    title: `Repair or release ${wish}`,
    target: context.target.ref,
    notes: [
      "The driver owns its ResourceSlices, and would undo an edit of them. Its log should say why it set the taint.",
    ],
    ...askPlatform(context, `repair or release ${wish}`, "the only free devices are tainted"),
  };
  return ifItWorks(COST.otherTeam, draft, context, untainted);
}

function holdersIn({ offered }: Shortage): string[] {
  return unique(
    offered.flatMap(({ takenBy, obstacle }) =>
      obstacle && "holders" in obstacle ? obstacle.holders : (takenBy ?? []),
    ),
  );
}

/** The scheduler never preempts for devices, so somebody has to stop the pods that hold them. */
function freeDevices(shortage: Shortage, context: AdviceContext): Ranked[] {
  const { cluster, target } = context;
  const isOwn = ({ status }: ResourceClaim): boolean =>
    status?.reservedFor?.some(({ uid }) => target.pods.some(({ metadata }) => metadata.uid === uid)) ?? false;
  const held = holdersIn(shortage)
    .map((holder) => holder.split("/"))
    .flatMap(([namespace, name = ""]) => cluster.get("ResourceClaim", name, namespace) ?? [])
    .filter((claim) => !isOwn(claim))
    .slice(0, MOST_HOLDERS);
  const released = fewest(
    held.map((claim): ResourceClaim => ({ ...claim, status: { reservedFor: claim.status?.reservedFor } })),
    context,
  );
  const [first] = released;
  if (!first) return [];
  const pods = released.flatMap(
    ({ metadata, status }) => status?.reservedFor?.map(({ name }) => `${metadata.namespace}/${name}`) ?? [],
  );
  const users = pods.length > 0 ? ` by stopping ${listed(unique(pods))}` : "";
  const wish = `the devices of ResourceClaim ${listed(released.map(fullName))}${users}`;
  const draft = {
    title: `Free ${wish}`,
    target: targetOf(first),
    weakens: ["The work on those devices stops. If it can wait, this pod starts by itself when that work ends."],
    notes: ["A higher priority does not help, because the scheduler does not preempt for devices."],
    ...askPlatform(context, `free ${wish}`, `too few devices of class ${shortage.deviceClass} are free`),
  };
  return ifItWorks(COST.shrinkToRoom - 1, draft, context, released);
}

function republishPool(shortage: Shortage, context: AdviceContext): Ranked[] {
  const [first] = stoppedBy(shortage, "pool");
  if (!first) return [];
  const { driver, pool } = first.device;
  const command = kubectl("get", { kind: "ResourceSlice", name: "" }, `--field-selector=spec.driver=${driver}`);
  const draft = { target: context.target.ref, notes: [{ text: "To see what the driver has published:", command }] };
  const wish = `restart driver ${driver} if it does not publish all of device pool ${pool} soon`;
  return platformTask(context, COST.mendOther, wish, `that pool is ${first.fault.type}`, draft);
}

function devicesWanted({ why, count, deviceClass, selectors, claim, resource }: Shortage): string {
  if (why === "combination" || why === "constraint" || why.startsWith("capacity"))
    return `free devices that meet all of ${resource ? "the pod's requests" : `ResourceClaim ${claim}`}`;
  const devices = `${count === "all" ? "devices" : counted(count, "free device")} of class ${deviceClass}`;
  return selectors.length > 0 ? `${devices} where ${listed(selectors)}` : devices;
}

/** podfit cannot try devices that it has not seen, so this ranks below every fix that it could check. */
function addDevices(shortage: Shortage, pool: string, context: AdviceContext): Ranked[] {
  const draft = { target: context.target.ref };
  if (shortage.why !== "none-offered") {
    const wish = `add a node with ${devicesWanted(shortage)}`;
    return platformTask(context, COST.shrinkToRoom + 2, wish, "no node that it may use has them", draft);
  }
  const wish = `start the driver of DeviceClass ${shortage.deviceClass} on pool ${pool}, or add nodes that have such devices`;
  return platformTask(context, COST.reshapePool, wish, "no ResourceSlice offers one there", draft);
}

function forShortage(shortage: Shortage, { scope }: CauseOf<"devices">, context: AdviceContext): Ranked[] {
  const mended = [liftRules, liftDriverTaints, republishPool].flatMap((mend) => mend(shortage, context));
  return mended.length > 0 ? mended : [...freeDevices(shortage, context), ...addDevices(shortage, scope.pool, context)];
}

function declareFeature({ feature }: ReasonOf<"node-feature-missing">, pool: string, context: AdviceContext): Ranked[] {
  const declaring = (context.cluster.pools.find(({ name }) => name === pool)?.nodes ?? []).map(
    ({ object }): Node => ({
      ...object,
      status: { ...object.status, declaredFeatures: [...(object.status?.declaredFeatures ?? []), feature] },
    }),
  );
  const wish = `the kubelets of pool ${pool} with the feature gate ${feature}, after an upgrade if they lack it`;
  const draft = {
    title: `Restart ${wish}`,
    target: context.target.ref,
    pool,
    ...askPlatform(context, `restart ${wish}`, "they do not declare that feature"),
  };
  return ifItWorks(COST.otherTeam, draft, context, declaring);
}

/** Changes to the devices that there are, to who holds them, or to what the kubelets support. */
export const mendDeviceSupply: Adviser = (cause, context) => {
  if (cause.code === "devices" && cause.reason.code === "devices-unavailable")
    return forShortage(cause.reason, cause, context);
  if (cause.code !== "filter-fails" || cause.reason.code !== "node-feature-missing") return [];
  return declareFeature(cause.reason, cause.scope.pool, context);
};
