import { codes } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import { admits } from "@/lib/diagnose/policy";
import type { PodSpec } from "@/lib/k8s/types/pod";
import { runFilters } from "@/lib/scheduler/run-filters";
import { missingTolerations } from "../chart/choose-keys";
import { studyOf } from "../chart/study";
import { type FieldMapping, isComplete } from "../owners/layout/map-fields";
import type { Ownership } from "../owners/ownership";
import { valuesFields } from "../owners/values-fields";
import type { ValuesHolder } from "../owners/values-holder";
import { fieldPaths } from "../plan/fields";
import type { PlacementChange } from "../plan/placement";
import { type EditPlan, weakestBasis } from "../plan/plan";
import { withSpec } from "../plan/spec-edits";
import { nameOf } from "../plan/target";
import { delivered, wouldHang } from "./deliver";
import { mappingFor, oneEditPerKey } from "./guessed";
import { cataloguedHookFields, isAwaited, isSameJob, knownHooks, unfinishedRun } from "./hooks";
import { digestOf, liveMember, type Member, releaseAbove } from "./members";

// One workload's fix in a chart's values. An upgrade runs the release's hooks, so those must have a node too.

const UNSEEN_HOOKS =
  "Every node is tainted, so a hook of this chart would hold up the upgrade unless it tolerates one. `--read-helm-releases` shows podfit the hooks.";

function canRun(
  cluster: Cluster,
  { target: { subject } }: Member,
  { tolerations, nodeSelector, affinity }: PodSpec,
): boolean {
  const pod = {
    ...subject.pod,
    spec: { ...subject.pod.spec, nodeName: undefined, tolerations, nodeSelector, affinity },
  };
  return runFilters(cluster, pod).verdict !== "blocked";
}

/** The values with which a hook can run where the workload will. */
function hookMapping(cluster: Cluster, hook: Member, workload: PodSpec): FieldMapping | undefined {
  const { before } = hook.target;
  const { spec } = before.template;
  const tolerant = {
    ...spec,
    tolerations: [...(spec.tolerations ?? []), ...missingTolerations(workload.tolerations, spec.tolerations)],
  };
  const after = [tolerant, { ...tolerant, nodeSelector: workload.nodeSelector }].find((each) =>
    canRun(cluster, hook, each),
  );
  const mapping = after && mappingFor(hook, withSpec(before, after));
  return mapping && isComplete(mapping) ? mapping : undefined;
}

/** The values of an upgrade that did not finish have not reached the workload, and so may need no change. */
export function mappingToRetry(
  ownership: Ownership,
  { chart, values }: ValuesHolder,
  change: PlacementChange,
): FieldMapping | undefined {
  const release = releaseAbove(ownership);
  if (!release || !chart.digest || !unfinishedRun(ownership.cluster, release)) return undefined;
  const mapping = valuesFields(ownership, { ...chart, digest: { ...chart.digest, values: undefined } }, change, values);
  return mapping && isComplete(mapping) ? mapping : undefined;
}

export function valuesPlanWithHooks(ownership: Ownership, holder: ValuesHolder, mapping: FieldMapping): EditPlan {
  const { cluster, subject } = ownership;
  const alone = holder.plan(mapping);
  const release = releaseAbove(ownership);
  if (!release) return alone;
  const { spec } = mapping.change.after.template;
  const retry = unfinishedRun(cluster, release);
  const hooks = knownHooks(cluster, release).filter((hook) => isAwaited(hook, retry?.of ?? "upgrade"));
  const blocked = hooks
    .filter(
      (hook) =>
        !isSameJob(hook, liveMember(cluster, subject)) && !canRun(cluster, hook, hook.target.before.template.spec),
    )
    .map((hook) => ({ hook, mapping: hookMapping(cluster, hook, spec) }));
  const isAllTainted = cluster.nodes.length > 0 && !cluster.nodes.some((node) => admits({ containers: [] }, node));
  const unseen = isAllTainted ? cataloguedHookFields(holder.chart, { tolerations: spec.tolerations }) : [];
  const fields = oneEditPerKey([
    ...mapping.fields,
    ...blocked.flatMap((each) => each.mapping?.fields ?? []),
    ...unseen,
  ]);
  const added = fieldPaths(fields.slice(mapping.fields.length));
  const bases = [mapping, ...blocked.flatMap((each) => each.mapping ?? [])].map(({ basis }) => basis);
  const digest = digestOf(cluster, release);
  const study = studyOf(digest);
  const notes = [
    added.length > 0 &&
      `${codes(added)} lets the chart's hook run too. Without it the upgrade would wait for a pod that has no node.`,
    isAllTainted && !digest && !holder.chart.installed.entry && hooks.length === 0 && UNSEEN_HOOKS,
    study?.problem,
  ].filter((note) => typeof note === "string");
  const basis = weakestBasis(bases) ?? mapping.basis;
  const withheld = wouldHang(blocked.flatMap((each) => (each.mapping ? [] : nameOf(each.hook.ref))));
  const whole = { ...mapping, fields, basis, notes: [...mapping.notes, ...notes] };
  return {
    ...delivered(holder, whole, { study, options: { ...study?.given, retry }, withheld }),
    produces: alone.produces,
  };
}
