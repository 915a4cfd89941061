import { code } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import { isKind } from "@/lib/k8s/kinds";
import { slim } from "@/lib/k8s/readers/slim";
import type { KubeObject } from "@/lib/k8s/types/meta";
import { isWorkload, templatePath } from "@/lib/k8s/workloads";
import { priorityClassOf } from "@/lib/simulate/admission/classes";
import { fieldProblems } from "../manifests/field-problems";
import { refusalFor } from "../words";
import { containerRefusals } from "./containers";
import { Field, type Refusal, type Refusals } from "./field";
import { dnsName, labelSelector, labelsAndAnnotations } from "./names";
import { placementRefusals } from "./placement";
import { updateRefusals } from "./updates";
import { claimSpec, workloadRefusals } from "./workloads";

export interface Surroundings {
  /** The object that this one replaces, as the cluster holds it. */
  previous?: KubeObject;
  /** For its PriorityClasses. Without it, any `priority` beside a `priorityClassName` passes. */
  cluster?: Cluster;
}

/** Their controllers put the name into labels, or add to it. */
const LONGEST_NAMES: Readonly<Record<string, number>> = { Job: 63, CronJob: 52, StatefulSet: 63, Namespace: 63 };

/** Admission sets these from the pod's classes, and refuses a pod that states anything else. */
function* admissionRefusals(spec: Field, cluster: Cluster | undefined): Refusals {
  const [priority, policy] = [spec.at("priority"), spec.at("preemptionPolicy")];
  const name = spec.at("priorityClassName").text;
  const found = cluster && priorityClassOf(cluster, name);
  const isKnown = name ? found?.priority !== undefined : !cluster?.gap("PriorityClass");
  const { value = 0, preemptionPolicy = "PreemptLowerPriority" } = found?.priority ?? {};
  const advice = "so the API server would refuse the pod. Remove it, and name a PriorityClass in `priorityClassName`";
  if (isKnown && priority.exists && priority.value !== value) {
    yield priority.refuse(`is ${priority.value}, but only a PriorityClass can set it, ${advice}`);
  }
  if (isKnown && policy.text && policy.text !== preemptionPolicy) {
    yield policy.refuse(`is ${code(policy.text)}, but only a PriorityClass can set it, ${advice}`);
  }
  if (spec.at("overhead").entries.length > 0 && !spec.at("runtimeClassName").text) {
    yield spec.at("overhead").refuse("can be set only by a RuntimeClass, so the API server would refuse the pod");
  }
}

function* podRefusals(root: Field, kind: string, cluster: Cluster | undefined): Refusals {
  const template = kind === "Pod" ? root : root.at(...templatePath(kind));
  const spec = template.at("spec");
  const claimed = root.at("spec", "volumeClaimTemplates").items.map((claim) => claim.at("metadata", "name").text);
  yield* labelsAndAnnotations(template.at("metadata"));
  yield* containerRefusals(spec, claimed);
  yield* placementRefusals(spec);
  yield* admissionRefusals(spec, cluster);
}

function* allRefusals(root: Field, object: KubeObject, { previous, cluster }: Surroundings): Refusals {
  const { kind } = object;
  const spec = root.at("spec");
  if (kind === "Node") return;
  const allowsDots = kind !== "StatefulSet" && kind !== "Namespace";
  yield* dnsName(root.at("metadata", "name"), LONGEST_NAMES[kind] ?? 253, allowsDots);
  yield* dnsName(root.at("metadata", "namespace"), 63);
  yield* labelsAndAnnotations(root.at("metadata"));
  if (isWorkload(object)) yield* workloadRefusals(spec, kind);
  if (isWorkload(object) || isKind(object, "Pod")) yield* podRefusals(root, kind, cluster);
  if (isKind(object, "PersistentVolumeClaim")) yield* claimSpec(spec);
  if (isKind(object, "PodDisruptionBudget")) {
    yield* labelSelector(spec.at("selector"));
    if (spec.at("minAvailable").exists && spec.at("maxUnavailable").exists) {
      yield spec.at("maxUnavailable").refuse("cannot be set together with `minAvailable`");
    }
  }
  if (previous) yield* updateRefusals(root, object, previous);
}

/**
 * What the API server would refuse in one object as it is written, or would drop without a word. A field that is
 * misspelt or misplaced comes first, and nothing else is said of the fields around it.
 */
export function refusalsOf(raw: unknown, surroundings: Surroundings = {}): Refusal[] {
  const root = new Field(raw);
  const kind = root.at("kind").text;
  const object = slim(raw);
  const makesPods = object ? isWorkload(object) || isKind(object, "Pod") : kind !== "Node";
  const malformed = (makesPods ? fieldProblems(kind, raw) : []).map(refusalFor);
  const parentOf = ({ path }: Refusal): string => path.slice(0, -1).join();
  const told = new Set(malformed.flatMap((each) => [parentOf(each), each.path.join()]));
  const others = [...(object ? allRefusals(root, object, surroundings) : [])].filter(
    (each) => !told.has(parentOf(each)) && !told.has(each.path.join()),
  );
  return [...malformed, ...new Map(others.map((each) => [each.message, each])).values()];
}
