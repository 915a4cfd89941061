import { isSameJson, type JsonObject, recordOf, valueAt } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { isKind } from "@/lib/k8s/kinds";
import { asReleased, type ReleaseRef } from "@/lib/k8s/readers/helm-release";
import { contentOf } from "@/lib/k8s/readers/rendered";
import type { KubeObject } from "@/lib/k8s/types/meta";
import { isWorkload } from "@/lib/k8s/workloads";
import { fieldsAt, type Site } from "../chart/sites";
import type { ChartTrace } from "../chart/trace";
import { estimatedWorkload } from "../owners/operands";
import { resourceFields } from "../owners/resource-fields";
import { tolerating, withSpec } from "../plan/spec-edits";
import { type FixTarget, nameOf, targetOf } from "../plan/target";
import { isSameJob } from "./hooks";
import { futureMember, liveMembers, type Member } from "./members";

/** A site of the chart, and the pods that it places. */
export interface Pairing {
  site: Site;
  /** As the chart renders it. */
  rendered: Member;
  live: Member[];
}

const SUPPORTING = /^(PersistentVolumeClaim|PriorityClass|RuntimeClass|StorageClass)$/;

/** The chart's claims and classes, without which its pods cannot be judged. */
export function supportingObjects({ base }: ChartTrace, release: ReleaseRef): KubeObject[] {
  return base.filter(({ kind }) => SUPPORTING.test(kind)).flatMap((document) => asReleased(document, release) ?? []);
}

function renderedMember(cluster: Cluster, site: Site, release: ReleaseRef): Member | undefined {
  const object = asReleased(site.document, release);
  if (object && (isWorkload(object) || isKind(object, "Pod"))) return futureMember(cluster, object);
  if (!site.isResource || !object) return undefined;
  const content: JsonObject = { ...contentOf(site.document), metadata: object.metadata };
  const holder = site.prefix ? [...site.holder, site.prefix.replaceAll(" ", "-")] : site.holder;
  const resources = valueAt(content, [...holder, "resources"]);
  const workload = estimatedWorkload(content, holder, fieldsAt(site, content), resources);
  return workload && { ...futureMember(cluster, workload), ref: targetOf(object), isEstimate: true };
}

/** Whether an operator takes these pods' tolerations from this part of its resource. */
function isPlacedBy({ ownership, target: { before } }: Member, { holder, prefix }: Site): boolean {
  const after = withSpec(before, tolerating(before.template.spec, [{ key: "podfit", effect: "NoSchedule" }]));
  const { fields } = resourceFields(ownership, ownership.top, { before, after });
  return fields.some(
    ({ path }) => isSameJson(path.slice(0, -1), holder) && String(path.at(-1)).startsWith(prefix.split(" ")[0] ?? ""),
  );
}

/** Values that podfit has not seen may have renamed an object. Its labels then tell which it is. */
function roleOf({ ref, ownership: { top }, hook }: Member): string | undefined {
  const labels = recordOf(top.object?.metadata.labels);
  const names = ["app.kubernetes.io/name", "app", "app.kubernetes.io/component", "component"].map((key) => labels[key]);
  return names.some(Boolean) ? [ref.kind, hook, ...names].join(" ") : undefined;
}

/** Pairs the chart's sites with the workloads in the cluster. `unpaired` are those that the chart did not render. */
export function pairSites(
  cluster: Cluster,
  sites: Site[],
  release: ReleaseRef,
): { pairings: Pairing[]; unpaired: Member[] } {
  const pairings = sites.flatMap((site): Pairing[] => {
    const rendered = renderedMember(cluster, site, release);
    return rendered ? [{ site, rendered, live: [] }] : [];
  });
  const resources: FixTarget[] = pairings.flatMap(({ site, rendered }) => (site.isResource ? rendered.ref : []));
  const pair = (members: Member[], choose: (member: Member) => Pairing | undefined): Member[] =>
    members.filter((member) => !choose(member)?.live.push(member));
  const misnamed = pair(liveMembers(cluster, release, resources), (member) => {
    const named = pairings.filter(({ rendered }) => nameOf(rendered.ref) === nameOf(member.ref));
    return named.length > 1 ? named.find(({ site }) => isPlacedBy(member, site)) : named[0];
  });
  const unpaired = pair(misnamed, (member) => {
    const role = roleOf(member);
    const alike = pairings.filter(({ rendered, live }) => live.length === 0 && role && roleOf(rendered) === role);
    const isAlone = alike.length === 1 && misnamed.filter((other) => roleOf(other) === role).length === 1;
    return pairings.find(({ rendered }) => isSameJob(rendered, member)) ?? (isAlone ? alike[0] : undefined);
  });
  return { pairings, unpaired };
}
