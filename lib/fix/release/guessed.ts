import { groupBy } from "@/lib/base/collections";
import { isSameJson, type Path } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Pool } from "@/lib/cluster/pools/pool";
import type { Toleration } from "@/lib/k8s/types/pod";
import { printYaml } from "@/lib/k8s/yaml";
import { missingTolerations } from "../chart/choose-keys";
import { listOf, parsed } from "../chart/markers";
import { type FieldMapping, produced } from "../owners/layout/map-fields";
import { narrowest } from "../owners/resource-fields";
import { valuesFields } from "../owners/values-fields";
import { type ValuesHolder, valuesHolder } from "../owners/values-holder";
import { type FieldEdit, fieldPaths, withFields } from "../plan/fields";
import type { Placement } from "../plan/placement";
import type { Basis } from "../plan/plan";
import { selecting, withSpec } from "../plan/spec-edits";
import { nameOf } from "../plan/target";
import { aimFor } from "./aim";
import { isAgent, type Member } from "./members";
import { isStaying, type ReleaseRequest } from "./request";
import type { Move } from "./together";

// A release's values without rendering: each workload's path comes from the catalogue or from convention.

export interface WrittenMove extends Move {
  paths: string[];
  basis: Basis;
  /** Other workloads that read a key which it needs, and must not get the new value. */
  sharedWith: string[];
  /** Rendering stopped before it had tried every key. */
  isCutShort?: boolean;
}

/** The outermost manager that takes values. */
export function holderOf({ ownership }: Member): ValuesHolder | undefined {
  return ownership.managers.toReversed().flatMap((manager) => valuesHolder(ownership, manager) ?? [])[0];
}

export function mappingFor(member: Member, after: Placement): FieldMapping | undefined {
  const change = { before: member.target.before, after };
  const holder = holderOf(member);
  return holder && valuesFields(narrowest(member.ownership, change), holder.chart, change, holder.values);
}

function isTolerations({ feeds }: FieldEdit): boolean {
  return feeds?.field.at(-1) === "tolerations";
}

/** One edit for each key. Where workloads share one, their tolerations add up, and otherwise the first decides. */
export function oneEditPerKey(fields: FieldEdit[]): FieldEdit[] {
  return [...groupBy(fields, ({ path }) => JSON.stringify(path)).values()].flatMap(([first, ...others]) => {
    if (!first || !isTolerations(first) || others.length === 0) return first ?? [];
    const all = missingTolerations([first, ...others].flatMap(({ value }) => listOf(parsed(value)) as Toleration[]));
    return { ...first, value: typeof first.value === "string" ? printYaml(all) : all };
  });
}

/** The keys through which a selector would reach a member that must not get one. */
function selectorKeys(member: Member): Path[] {
  const { before } = member.target;
  const mapping = mappingFor(member, withSpec(before, selecting(before.template.spec, { podfit: "x" })));
  return mapping?.fields.map(({ path }) => path) ?? [];
}

export function guessedMoves(
  cluster: Cluster,
  request: ReleaseRequest,
  members: Member[],
  pool: Pool,
): { moves: WrittenMove[]; fields: FieldEdit[] } {
  const unpinned = members.filter((member) => isAgent(member) || isStaying(request, member));
  const reserved = unpinned.flatMap((member) => selectorKeys(member).map((path) => ({ member, path })));
  const drafts = members.map((member) => {
    const aim = aimFor(cluster, member, pool);
    const wanted = withSpec(member.target.before, aim.spec);
    const mapping =
      isStaying(request, member) || isSameJson(wanted, member.target.before) ? undefined : mappingFor(member, wanted);
    const sharers = ({ path }: FieldEdit): Member[] =>
      reserved.flatMap((each) => (each.member !== member && isSameJson(each.path, path) ? each.member : []));
    // A selector without its toleration would leave the pods with no node.
    const all = mapping?.missing.includes("tolerations") ? [] : (mapping?.fields ?? []);
    return {
      member,
      aim,
      mapping,
      fields: all.filter((field) => sharers(field).length === 0),
      sharers: all.flatMap(sharers),
    };
  });
  const fields = oneEditPerKey(drafts.flatMap((draft) => draft.fields));
  const values = withFields({}, fields);
  const moves = drafts.map(
    ({ member, aim, mapping, fields: own, sharers }): WrittenMove => ({
      member,
      aim,
      after: mapping ? produced({ ...mapping, fields: own }, values) : member.target.before,
      paths: fieldPaths(own),
      basis: mapping?.basis ?? "guess",
      sharedWith: sharers.map(({ ref }) => nameOf(ref)),
    }),
  );
  return { moves, fields };
}
