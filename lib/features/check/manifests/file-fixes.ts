import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Cluster } from "@/lib/cluster/cluster";
import { subjectOf } from "@/lib/cluster/ownership";
import type { Subject } from "@/lib/cluster/subject";
import { findFixes, findPlans } from "@/lib/fix/find";
import type { Fix } from "@/lib/fix/fix";
import { withoutCommands } from "@/lib/fix/plan/direct";
import { planOf } from "@/lib/fix/plan/plan";
import { targetOf } from "@/lib/fix/plan/target";
import { renderFix } from "@/lib/fix/render/render";
import { shellLine } from "@/lib/fix/render/shell";
import { isKind, namespaceOf } from "@/lib/k8s/kinds";
import { applyManifestFragment } from "@/lib/k8s/strategic-patch";
import type { KubeObject } from "@/lib/k8s/types/meta";
import { isWorkload } from "@/lib/k8s/workloads";
import { parseYaml, printYaml } from "@/lib/k8s/yaml";
import { createClaim } from "@/lib/simulate/volumes";
import { admitSample, applyRunnable, asApplied, liveVersionOf, poolsReached } from "./apply";
import { type ClassTypo, classTypo } from "./class-typos";
import { type Manifest, parseManifests } from "./documents";
import { type Item, isRunnable, type Runnable, reduce } from "./input";
import { rewritten } from "./rewrite";

export interface FileFix extends Fix {
  /** The whole file with the fix in it. */
  edited?: string;
}

export function proposedSubject(cluster: Cluster, object: Runnable): Subject {
  const workload = isWorkload(object) ? asApplied(cluster, object) : undefined;
  return { state: "proposed", pod: admitSample(cluster, workload ?? object).pod, workload };
}

function isAimedAt({ target }: Fix, object: Runnable): boolean {
  return (
    target.kind === object.kind && target.name === object.metadata.name && target.namespace === namespaceOf(object)
  );
}

/** The edited text is read again and played, as anchors or a mistake in the rewrite could make it say something else. */
function finishes(cluster: Cluster, { manifest, object }: Item<Runnable>, text: string): boolean {
  const again = parseManifests({ name: manifest.file.name, text })[manifest.index];
  const edited = again && reduce(again, namespaceOf(object));
  if (!edited || !isRunnable(edited)) return false;
  const { stalled: stuck, unknown, gaps } = cluster.suppose((cluster) => applyRunnable(cluster, edited));
  return !stuck && !unknown && gaps.length === 0;
}

export function textEdit(
  { file: { name, text, onDisk } }: Manifest,
  edited: string,
): Pick<FileFix, "edited" | "diff" | "command" | "undo"> {
  const diff = createTwoFilesPatch(name, name, text, edited, undefined, undefined, {
    context: 0,
    headerOptions: FILE_HEADERS_ONLY,
  });
  const patch = (...flags: string[]): string =>
    onDisk ? `${shellLine("printf", "%s", diff)} | ${shellLine("patch", ...flags, "--", name)}` : "";
  return { edited, diff, command: patch(), undo: patch("-R") || undefined };
}

function inFile(cluster: Cluster, item: Item<Runnable>, fix: Fix): FileFix {
  const { manifest } = item;
  const edited = rewritten(manifest, applyManifestFragment(manifest.raw, parseYaml(fix.yaml)));
  return { ...fix, ...textEdit(manifest, edited), verified: fix.verified && finishes(cluster, item, edited) };
}

function classFix(cluster: Cluster, workload: Item<Runnable>, typo: ClassTypo): FileFix {
  const { item, written, meant, isNear, paths, corrected } = typo;
  const object = reduce({ ...item.manifest, raw: corrected }, namespaceOf(item.object)) as KubeObject;
  const rollout = cluster.suppose((cluster) => {
    if (isKind(object, "PersistentVolumeClaim")) createClaim(cluster, object);
    return applyRunnable(cluster, isRunnable(object) ? object : workload.object);
  });
  const plan = planOf({
    title: isNear
      ? `Correct the storage class ${written} to ${meant}`
      : `Use the default storage class, ${meant}, instead of ${written}`,
    target: targetOf(object),
    paths,
    verified: !rollout.stalled && !rollout.unknown,
    poolsAfter: poolsReached(cluster, rollout),
  });
  const edit = textEdit(item.manifest, rewritten(item.manifest, corrected));
  return { ...renderFix(plan, cluster), ...edit, yaml: printYaml({ storageClassName: meant }) };
}

/** Changes to the cluster or to other objects, as they would be advised once the pod is Pending. */
function adviceOnceStuck(cluster: Cluster, object: Runnable): { advice: Fix[]; leads: boolean } {
  return cluster.suppose((cluster) => {
    const { stalled: stuck } = applyRunnable(cluster, object);
    if (!stuck) return { advice: [], leads: false };
    const subject =
      stuck.refusals.length > 0
        ? { ...proposedSubject(cluster, object), state: "not-created" as const }
        : subjectOf(cluster, stuck.pod);
    const fixes = findFixes(cluster, subject);
    const advice = fixes.filter((fix) => !isAimedAt(fix, object));
    return { advice, leads: advice[0] === fixes[0] };
  });
}

/** A wrong storage class of a claim that does not exist yet, which can simply be corrected in the text. */
export function correctableClass(cluster: Cluster, item: Item<Runnable>, newClaims: Item[]): ClassTypo | undefined {
  const typo = classTypo(cluster, item, proposedSubject(cluster, item.object).pod, newClaims);
  const isFixed = typo?.item === item && item.object.kind === "StatefulSet" && liveVersionOf(cluster, item.object);
  return isFixed ? undefined : typo;
}

/** Fixes for a manifest that has not been applied. Edits of the workload itself are made in the user's own text. */
export function fileFixes(cluster: Cluster, item: Item<Runnable>, newClaims: Item[]): FileFix[] {
  const typo = correctableClass(cluster, item, newClaims);
  if (typo) return [classFix(cluster, item, typo)];
  const edits = findPlans(cluster, proposedSubject(cluster, item.object))
    .map((plan) => renderFix(withoutCommands(plan), cluster))
    .filter((fix) => isAimedAt(fix, item.object) && fix.format === "patch" && fix.yaml)
    .map((fix) => inFile(cluster, item, fix));
  const { advice, leads } = adviceOnceStuck(cluster, item.object);
  return leads ? [...advice, ...edits] : [...edits, ...advice];
}
