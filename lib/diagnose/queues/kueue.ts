import { groupBy, sumBy, unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import { hasLabels } from "@/lib/k8s/selectors";
import type { Labels } from "@/lib/k8s/types/meta";
import type { Pod } from "@/lib/k8s/types/pod";
import type { ResourceFlavor } from "@/lib/k8s/types/queue";
import { admit } from "@/lib/simulate/admission/admit";
import { podsAfterAdmission, podsInTheWay, runsOnOtherNodes } from "@/lib/simulate/queues/admitted-pods";
import { podSetOf } from "@/lib/simulate/queues/pod-sets";
import { meantBy } from "@/lib/simulate/queues/route";
import type { Standing } from "@/lib/simulate/queues/standing";
import { placeTogether, type Together } from "@/lib/simulate/queues/together";
import { reservationsOf } from "@/lib/simulate/queues/usage";
import { podsOfWorkload } from "@/lib/simulate/queues/workloads";
import { blockersIfBlocked } from "../blockers";
import type { Cause } from "../cause";
import { labelValues, nodeLabels } from "../node-facts";

export function flavorsIn({ flavors }: Standing): ResourceFlavor[] {
  return unique([...(flavors?.values() ?? [])].flat());
}

function meantLabels(cluster: Cluster, labels: Labels): Labels | undefined {
  const keys = [...nodeLabels(cluster).keys()];
  const meant = Object.fromEntries(
    Object.entries(labels).map(([written, value]) => {
      const key = meantBy(written, keys) ?? written;
      return [key, meantBy(value, labelValues(cluster, key)) ?? value];
    }),
  );
  return cluster.nodes.some((node) => hasLabels(meant, node.labels)) ? meant : undefined;
}

/** The flavor's labels end up in the pod's selector, where the usual detectors would blame the pod or a webhook. */
function blamingFlavors(cluster: Cluster, standing: Standing, causes: Cause[]): Cause[] {
  const flavors = flavorsIn(standing);
  const astray = flavors.find(({ spec }) => !cluster.nodes.some(({ labels }) => hasLabels(spec.nodeLabels, labels)));
  const labels = astray?.spec.nodeLabels;
  if (astray && labels && !causes.some((cause) => "scaleUp" in cause)) {
    const meant = cluster.memo(astray, () => ({ labels: meantLabels(cluster, labels) }), ["Node"]).labels;
    return [{ code: "flavor-no-nodes", standing, flavor: astray.metadata.name, labels, meant }];
  }
  const keys = flavors.flatMap(({ spec }) => Object.keys(spec.nodeLabels ?? {}));
  return causes.flatMap((cause): Cause[] => {
    // The flavor keeps it from moving to a pool with larger nodes.
    if (cause.code === "too-big" && keys.length > 0) return [{ ...cause, canMove: false, largerPools: [] }];
    if (!("imposed" in cause) || !keys.includes(cause.imposed?.requirement.key ?? "")) return [cause];
    return cause.code === "selector-imposed" ? [] : [{ ...cause, imposed: undefined }];
  });
}

/** What would still stop these pods once they are let go. Pods that must first give their quota back do not count. */
export function thenBlocked(cluster: Cluster, pods: Pod[], standing?: Standing): Cause[] {
  const [first] = pods;
  if (!first) return [];
  const place = (): Together<Cause[]> => {
    const now = placeTogether(cluster, pods, [], blockersIfBlocked);
    const leaving = standing && now.why?.length ? podsInTheWay(cluster, standing) : [];
    return leaving.length > 0 ? placeTogether(cluster, pods, leaving, blockersIfBlocked) : now;
  };
  const specs = [...groupBy(pods, ({ spec }) => spec)].map(([spec, alike]) => [spec, alike.length]);
  const key = [first.metadata.namespace, standing?.queue?.metadata.name, standing?.holds[0]?.code, specs];
  const { placed: fit, why = [] } = cluster.memo(`then blocked ${JSON.stringify(key)}`, place);
  // A pod that exists has already passed admission.
  const refused = (first.metadata.uid ? [] : admit(cluster, first).refusals)
    .filter(({ code }) => code !== "quota-exceeded")
    .map((refusal): Cause => ({ code: "refused", refusal, surge: false }));
  const onNodes = why.length === 0 || why[0]?.code === "scale-up" ? [] : why;
  const causes = standing && onNodes.length > 0 ? blamingFlavors(cluster, standing, onNodes) : onNodes;
  const [over] = causes;
  return over ? [...refused, { code: "then-blocked", standing, fit, count: pods.length, over }, ...causes] : refused;
}

/** Why Kueue holds it, and then what awaits it on the nodes. */
export function heldByKueue(cluster: Cluster, standing: Standing): Cause[] {
  const holds = standing.holds.map((hold): Cause => ({ ...hold, standing }));
  // For a topology hold, Kueue has checked the nodes itself.
  const coversNodes = standing.holds.some(({ code }) => code === "queue-topology");
  if (coversNodes || !standing.flavors || runsOnOtherNodes(cluster, standing)) return holds;
  return [...holds, ...thenBlocked(cluster, podsAfterAdmission(cluster, standing), standing)];
}

function unusedQuota(cluster: Cluster, { pod, state }: Subject, standing: Standing): Cause[] {
  const { workload } = standing;
  const podSet = podSetOf(workload, pod);
  const given = workload.status?.admission?.podSetAssignments.find(({ name }) => name === podSet?.name);
  if (!podSet || !given) return [];
  const count = given.count ?? podSet.count;
  const own = podsOfWorkload(cluster, workload).filter((each) => podSetOf(workload, each) === podSet);
  const bound = sumBy(own, ({ spec }) => Number(Boolean(spec.nodeName)));
  const waiting = Math.max(1, (state === "pending" ? own.length : count) - bound);
  const held = reservationsOf(workload, [given]).map(({ flavor, resource, amount }) => {
    return { flavor, resource, amount: Math.round(amount * Math.min(1, waiting / count)) };
  });
  return [{ code: "quota-unused", standing, waiting, held }];
}

/** The causes of a pod that Kueue has admitted, and that has no node all the same. */
export function admittedByKueue(cluster: Cluster, subject: Subject, standing: Standing, causes: Cause[]): Cause[] {
  const isStuck = !/^(fits|scale-up|preempting|unknown|awaiting-volume|no-pods|gated|gang-waiting)$/.test(
    causes[0]?.code ?? "unknown",
  );
  return isStuck ? [...blamingFlavors(cluster, standing, causes), ...unusedQuota(cluster, subject, standing)] : causes;
}
