import { sumBy } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import { namesOf } from "@/lib/k8s/kinds";
import { usesDefaultScheduler } from "@/lib/k8s/pods";
import type { Pod } from "@/lib/k8s/types/pod";
import { type Gang, gangId } from "@/lib/simulate/queues/gangs";
import { meantBy } from "@/lib/simulate/queues/route";
import { placeTogether, roomiestDomain } from "@/lib/simulate/queues/together";
import { blockersIfBlocked } from "../blockers";
import type { Cause } from "../cause";

/** What keeps any scheduler from trying the group: it has no object, or too few of its pods exist. */
export function gangNotFormed(cluster: Cluster, gang: Gang): Cause | undefined {
  const { kind, name, namespace, minimum, members, succeeded } = gang;
  if (minimum === undefined) {
    if (!kind) return undefined;
    const meant = meantBy(name, namesOf(cluster.list(kind, namespace)));
    if (meant === name) return { code: "gang-missing", gang };
    return { code: "gang-missing", gang, gap: cluster.gap(kind, namespace), meant };
  }
  const present = members.length + succeeded;
  const isShort = present < minimum && !cluster.gap("Pod", namespace);
  return isShort ? { code: "gang-incomplete", gang, minimum, present } : undefined;
}

function judge(cluster: Cluster, pod: Pod, gang: Gang, minimum: number): Cause[] {
  const waiting = gang.members.filter(({ spec }) => !spec.nodeName);
  const started = gang.succeeded + sumBy(gang.members, ({ spec }) => Number(Boolean(spec.nodeName)));
  if (started >= minimum) return [];
  const { placed, unknown, why = [] } = placeTogether(cluster, waiting, waiting, blockersIfBlocked);
  const [over] = why;
  if (started + placed < minimum)
    return over && !unknown
      ? [{ code: "gang-short", gang, minimum, fit: started + placed, over }, ...why]
      : [{ code: "unknown", reasons: [{ code: "unmodelled", what: "whether the rest of its group fits" }] }];
  const domain = gang.topologyKey && started === 0 ? roomiestDomain(cluster, pod, [gang.topologyKey]) : undefined;
  if (domain && domain.fit < minimum) return [{ code: "gang-short", gang, minimum, fit: domain.fit }];
  const hasOwnRules = gang.system !== "Kueue" && (gang.system !== "Kubernetes" || !usesDefaultScheduler(pod));
  return hasOwnRules ? [{ code: "gang-waiting", gang, minimum }] : [];
}

/** Judges the group all or nothing. With no cause, enough of it fits, and each pod is judged by itself. */
export function gangCauses(cluster: Cluster, pod: Pod, gang: Gang): Cause[] {
  const { minimum } = gang;
  const notFormed = gangNotFormed(cluster, gang);
  if (notFormed) return [notFormed];
  if (minimum === undefined) return [];
  return cluster.memo(`causes of gang ${gangId(pod)}`, () => judge(cluster, pod, gang, minimum));
}
