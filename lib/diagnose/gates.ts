import { valueAt } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { controllerRef, podsOf } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { isBuiltInKind, kindKey } from "@/lib/k8s/kinds";
import type { Condition, KubeObject } from "@/lib/k8s/types/meta";
import { templateOf } from "@/lib/k8s/workloads";

/** The controller that set a scheduling gate, and that alone may lift it. */
export interface GateKeeper {
  gate: string;
  name: string;
  /** Follows "which lifts it". */
  lifts?: string;
  /** What one of its objects says about the pod. */
  said?: { kind: string; name: string; message: string };
}

const KEEPERS: [gate: RegExp, name: string, lifts: string][] = [
  [/^kueue\.x-k8s\.io\//, "Kueue", "once it admits the pod's Workload"],
  [/volcano\.sh\//, "Volcano", "once the pod's Queue has capacity for it"],
  [
    /^ApplicationAwareQuotaGate$/,
    "Application Aware Quota",
    "once the namespace's ApplicationAwareResourceQuota has room",
  ],
  [
    /^multiarch\.openshift\.io\//,
    "the Multiarch Tuning Operator",
    "once it has read which architectures the images support",
  ],
  [/^gke\.io\/topology-aware/, "GKE's topology-aware scheduler", "once it has found nodes for all pods of the job"],
  [/^grove\.io\//, "Grove", "once the pod's whole gang exists"],
  [/instaslice/, "InstaSlice", "once it has made a GPU slice for the pod"],
];

const OF_A_QUEUE = /queue|quota|admission|gang|provision|capacity|schedul(er|ing)\./i;

function domainOf(key: string): string {
  return key.includes("/") ? (key.split("/")[0] as string) : "";
}

/** Whether anything shows that a controller, and not the pod's author, looks after this gate. */
function isManaged(cluster: Cluster, { pod, workload }: Subject, gate: string): boolean {
  const domain = domainOf(gate);
  const hasOwnObjects = domain !== "" && cluster.kinds().some((kind) => kind.endsWith(`.${domain}`));
  const hasOwnLabels = domain !== "" && Object.keys(pod.metadata.labels ?? {}).some((key) => domainOf(key) === domain);
  if (OF_A_QUEUE.test(gate) || hasOwnObjects || hasOwnLabels) return true;
  if (controllerRef(workload ?? pod)) return true;
  if (!workload) return false;
  const isWritten = templateOf(workload).spec.schedulingGates?.some(({ name }) => name === gate);
  return !isWritten || podsOf(cluster, workload).some(({ spec }) => spec.nodeName);
}

/** Controllers keep their view of a pod in an object that the pod or its workload owns. */
function controllerMessage(cluster: Cluster, { pod, workload }: Subject): GateKeeper["said"] {
  const owned = [pod, workload].flatMap((owner): KubeObject[] => (owner ? cluster.ownedBy(owner) : []));
  for (const object of owned.filter((each) => !isBuiltInKind(kindKey(each)))) {
    const conditions = valueAt(object, ["status", "conditions"]);
    const unmet =
      Array.isArray(conditions) && conditions.find((each: Condition) => each.status === "False" && each.message);
    if (unmet) return { kind: object.kind, name: object.metadata.name, message: String(unmet.message) };
  }
  return undefined;
}

/** Undefined only if every gate of the pod is its author's own, and nothing is seen to lift it. */
export function gateKeeper(cluster: Cluster, subject: Subject): GateKeeper | undefined {
  for (const { name: gate } of subject.pod.spec.schedulingGates ?? []) {
    const [, known, lifts] = KEEPERS.find(([pattern]) => pattern.test(gate)) ?? [];
    if (!known && !isManaged(cluster, subject, gate)) continue;
    const name = known ?? (domainOf(gate) ? `the controller of ${domainOf(gate)}` : "another controller");
    return { gate, name, lifts, said: controllerMessage(cluster, subject) };
  }
  return undefined;
}
