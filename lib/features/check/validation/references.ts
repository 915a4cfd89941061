import { nearNames } from "@/lib/base/did-you-mean";
import { code } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import { namesOf, namespaceOf } from "@/lib/k8s/kinds";
import { isWorkload, templateOf, templatePath } from "@/lib/k8s/workloads";
import type { Input, Runnable } from "../manifests/input";
import type { Refusal } from "./field";

export interface References {
  refusals: Refusal[];
  /** What could not be looked up. */
  notes: string[];
}

function perhaps(written: string, names: string[]): string {
  const [near] = nearNames(written, names);
  return near ? ` Did you mean ${code(near.name)}?` : "";
}

/** A dump that has no namespaces at all was made without them, even if it is said to be complete. */
function namespaceProblem(cluster: Cluster, { created }: Input, namespace: string): Partial<References> {
  const known = namesOf(cluster.list("Namespace"));
  if (namespace === "default" || known.includes(namespace) || created.has(`Namespace ${namespace}`)) return {};
  if (known.length > 0 && !cluster.gap("Namespace")) {
    const message = `Namespace ${code(namespace)} does not exist.${perhaps(namespace, known) || " Create it first, or add it to these manifests."}`;
    return { refusals: [{ path: ["metadata", "namespace"], message }] };
  }
  if (cluster.list("Pod", namespace).length > 0) return {};
  return { notes: [`Namespaces were not read, so podfit cannot tell whether ${code(namespace)} exists.`] };
}

/** Every namespace has the account `default`, so one that shows none was not read. */
function accountProblem(cluster: Cluster, { created }: Input, object: Runnable): Partial<References> {
  const namespace = namespaceOf(object);
  const name = (isWorkload(object) ? templateOf(object) : object).spec.serviceAccountName ?? "default";
  const known = namesOf(cluster.list("ServiceAccount", namespace));
  if (name === "default" || known.includes(name) || created.has(`ServiceAccount ${namespace}/${name}`)) return {};
  const isNewNamespace = created.has(`Namespace ${namespace}`) && cluster.list("Pod", namespace).length === 0;
  const wereRead = (isNewNamespace ? cluster.list("ServiceAccount") : known).length > 0;
  if (wereRead && !cluster.gap("ServiceAccount", namespace)) {
    const path = [...(isWorkload(object) ? templatePath(object.kind) : []), "spec", "serviceAccountName"];
    const message = `ServiceAccount ${code(name)} does not exist in ${code(namespace)}, so the API server would refuse the pod.${perhaps(name, known)}`;
    return { refusals: [{ path, message }] };
  }
  if (cluster.list("Pod", namespace).some(({ spec }) => spec.serviceAccountName === name)) return {};
  return { notes: [`ServiceAccounts were not read, so podfit cannot tell whether ${code(name)} exists.`] };
}

/** Whether a workload's namespace and ServiceAccount exist. `cluster` must be as it was before the input. */
export function referencesOf(cluster: Cluster, input: Input, object: Runnable): References {
  const found = [namespaceProblem(cluster, input, namespaceOf(object)), accountProblem(cluster, input, object)];
  return { refusals: found.flatMap((each) => each.refusals ?? []), notes: found.flatMap((each) => each.notes ?? []) };
}
