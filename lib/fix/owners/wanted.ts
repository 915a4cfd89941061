import { unique } from "@/lib/base/collections";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import type { Wanted } from "@/lib/cluster/wanted";
import { isCustom, type Owner } from "./lineage";
import { HELM_CHART, keeperOf, type Manager, possibleApplication } from "./managers";
import { ownershipOf } from "./ownership";

function object({ apiVersion, kind, namespace, name }: Owner): Wanted {
  return { type: "object", apiVersion, kind, namespace, name };
}

function forManager(manager: Manager, isDriven: boolean): Wanted[] {
  const { type, name, namespace } = manager;
  if (type === "k3s") return [object(manager), object({ ...manager, kind: "HelmChartConfig" })];
  if (type !== "helm") return manager.apiVersion ? [object(manager)] : [];
  // Nothing on a workload says that k3s installed its release.
  const homes = isDriven ? [] : unique(["kube-system", namespace]);
  const charts = homes.map((home) => object({ ...HELM_CHART, namespace: home, name }));
  return [{ type: "helm-release", release: { namespace, name } }, ...charts];
}

/** What to read before writing a fix for this subject. Each owner may name another, so ask again once they are read. */
export function wantedFor(cluster: Cluster, subject: Subject): Wanted[] {
  const { lineage, top, managers } = ownershipOf(cluster, subject);
  const tracker = managers.length === 0 && top.object ? possibleApplication(cluster, top.object) : undefined;
  const outermost = managers.at(-1);
  const keeper = outermost && keeperOf(cluster, outermost);
  return [
    ...lineage
      .filter(isCustom)
      .flatMap((owner): Wanted[] => [
        object(owner),
        { type: "definition", apiVersion: owner.apiVersion, kind: owner.kind },
      ]),
    ...managers.flatMap((manager) => forManager(manager, managers.length > 1)),
    ...(keeper?.type === "argo-set" ? [object(keeper)] : []),
    ...(tracker ? [object(tracker)] : []),
  ];
}
