import { groupBy, unique } from "@/lib/base/collections";
import { isRecord } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { type Diagnosis, diagnosisOf } from "@/lib/diagnose/diagnose";
import { closest } from "@/lib/diagnose/near-misses/likeness";
import { troubledSubjects } from "@/lib/diagnose/troubled";
import { namespaceOf } from "@/lib/k8s/kinds";
import type { ChangedAnswer } from "./format";

// What podfit says of a cluster, so that its anonymous copy can be held to the same.

/** Replicas mostly share one answer, so a large workload is judged by a few of them. */
const MOST_REPLICAS = 5;

export function diagnosesOf(cluster: Cluster): Diagnosis[] {
  const byOwner = groupBy(troubledSubjects(cluster), ({ pod }) => controllerRef(pod)?.uid ?? pod);
  return [...byOwner.values()].flatMap((alike) =>
    alike.slice(0, MOST_REPLICAS).map((each) => diagnosisOf(cluster, each)),
  );
}

/** The texts in a value, less those of the cluster's objects that it refers to. With `field`, only those under it. */
function textsIn(value: unknown, field?: string, depth = 5): string[] {
  if (typeof value === "string") return field ? [] : [value];
  if (depth === 0 || !(Array.isArray(value) || isRecord(value)) || "metadata" in value || "object" in value) return [];
  return Object.entries(value).flatMap(([key, inner]) => textsIn(inner, key === field ? undefined : field, depth - 1));
}

/** Each name that podfit takes for a typo, with the one that was meant. */
export function typosIn(diagnoses: Diagnosis[]): Map<string, string> {
  const typos = new Map<string, string>();
  for (const { cause, also, subject } of diagnoses) {
    const meant = unique(textsIn([cause, ...also], "meant", 7));
    if (meant.length === 0) continue;
    for (const written of [
      ...textsIn([cause, ...also], undefined, 7),
      ...Object.values(subject.pod.metadata.labels ?? {}),
    ]) {
      const near = meant.includes(written) ? undefined : closest(written, meant);
      if (near) typos.set(written, near.text);
    }
  }
  return typos;
}

function refOf({ state, pod, workload }: Subject): Pick<ChangedAnswer, "kind" | "namespace" | "name"> {
  const { kind, metadata } = state === "not-created" && workload ? workload : pod;
  return { kind, namespace: namespaceOf(pod), name: metadata.name };
}

/** A cause's code, with what else decides its advice. */
function causeOf({ cause }: Diagnosis): string {
  const agent = "agent" in cause ? cause.agent : "plugin" in cause ? cause.plugin : undefined;
  const problem = "problem" in cause ? cause.problem?.type : "by" in cause ? cause.by : undefined;
  return [cause.code, problem, isRecord(agent) && `agent ${agent.state}`].filter(Boolean).join(", ");
}

/** The answers that `copy` gives otherwise, as they were, under the copy's names. */
export function changedAnswers(real: Diagnosis[], copy: Cluster, rename: (name: string) => string): ChangedAnswer[] {
  const keyOf = ({ kind, namespace, name }: ReturnType<typeof refOf>): string => `${kind} ${namespace}/${name}`;
  const subjects = new Map(troubledSubjects(copy).map((subject) => [keyOf(refOf(subject)), subject]));
  return real.flatMap((was) => {
    const { kind, namespace, name } = refOf(was.subject);
    const ref = { kind, namespace: rename(namespace), name: rename(name) };
    const subject = subjects.get(keyOf(ref));
    const is = subject && diagnosisOf(copy, subject);
    const isSame = is?.verdict === was.verdict && is.actor === was.actor && causeOf(is) === causeOf(was);
    return isSame ? [] : [{ ...ref, verdict: was.verdict, cause: causeOf(was), actor: was.actor }];
  });
}
