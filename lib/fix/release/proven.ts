import { isUserError } from "@/lib/base/errors";
import { formatPath, recordOf } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Pool } from "@/lib/cluster/pools/pool";
import type { PodSpec } from "@/lib/k8s/types/pod";
import type { Workload } from "@/lib/k8s/types/workload";
import { differs, missingTolerations } from "../chart/choose-keys";
import { traceOf } from "../chart/hints";
import { type Proof, type ProvenSite, prove, type WishFor } from "../chart/prove";
import { fieldsAt, NODE_FIELDS, type NodeFields } from "../chart/sites";
import type { ChartStudy } from "../chart/study";
import type { ChartTrace } from "../chart/trace";
import { isSet } from "../owners/layout/layout";
import { rebased } from "../owners/layout/map-fields";
import { poolNamed } from "../pin";
import { withSpec } from "../plan/spec-edits";
import { nameOf } from "../plan/target";
import { aimFor } from "./aim";
import type { WrittenMove } from "./guessed";
import { isAgent, type Member } from "./members";
import { type Pairing, pairSites } from "./rendered";
import { isStaying, proofKey, type ReleaseRequest, studyFor } from "./request";

const MOST_PROOFS = 16;

function nodeFields({ tolerations, nodeSelector, affinity }: PodSpec): NodeFields {
  return { tolerations, nodeSelector, affinity };
}

/** A list in the new values replaces the user's own, which only the cluster shows unless their values are known. */
function presentFields({ site, live: [member] }: Pairing, rendered: NodeFields, study: ChartStudy): NodeFields {
  const object = member?.ownership.top.object;
  if (!object?.spec || study.knowsValues) return rendered;
  const live = fieldsAt(site, recordOf(object));
  return {
    tolerations: [...(live.tolerations ?? []), ...missingTolerations(rendered.tolerations, live.tolerations)],
    nodeSelector: (live.nodeSelector ?? rendered.nodeSelector) && { ...live.nodeSelector, ...rendered.nodeSelector },
    affinity: live.affinity ?? rendered.affinity,
  };
}

function wishes(cluster: Cluster, request: ReleaseRequest, study: ChartStudy, trace: ChartTrace, pool: Pool): WishFor {
  let pairings: Pairing[] = [];
  let paired = -1;
  return (site, rendered) => {
    // Tracing finds more sites as it goes.
    const sites = trace.sites();
    if (paired !== sites.length)
      [pairings, paired] = [pairSites(cluster, sites, request.release).pairings, sites.length];
    const pairing = pairings.find((each) => each.site.id === site.id);
    const member = pairing?.live[0] ?? pairing?.rendered;
    if (!pairing || !member || isStaying(request, member))
      return { site, before: rendered, after: rendered, needs: [] };
    const before = presentFields(pairing, rendered, study);
    const aim = aimFor(cluster, member, pool, { containers: [], ...before });
    const after = nodeFields(aim.spec);
    const isHook = member.hook.length > 0 && member.isLive;
    const needs = NODE_FIELDS.filter(
      (field) => differs(field, before, after) || (isHook && differs(field, rendered, after)),
    );
    const isConfined = aim.pool !== undefined || needs.includes("affinity");
    return { site, before, after, needs, poolLabels: isConfined ? { ...aim.pool?.selector } : undefined };
  };
}

/** Has Helm find and prove the values for a request, if there is a chart. The plan then finds them in the study. */
export async function proveRelease(cluster: Cluster, request: ReleaseRequest): Promise<void> {
  const study = studyFor(cluster, request);
  if (!study?.chart) return;
  const pool = poolNamed(cluster, request.pool);
  const trace = traceOf(cluster, study.chart);
  if (study.proofs.size > MOST_PROOFS) study.proofs.clear();
  try {
    study.proofs.set(proofKey(request), await prove(trace, wishes(cluster, request, study, trace, pool)));
  } catch (error) {
    study.proofs.delete(proofKey(request));
    study.problem = isUserError(error) ? error.message : "Helm refused the values that podfit found for the chart.";
  }
}

/** The member with the replicas and requests that new values give it. */
function asRendered(live: Member, { target: { workload, before } }: Member): Member {
  const present = live.target.workload;
  if (!present || !workload) return live;
  const spec = { ...present.spec, ...JSON.parse(JSON.stringify(workload.spec)) };
  const placement = withSpec(before, { ...before.template.spec, ...nodeFields(live.target.before.template.spec) });
  return { ...live, target: { ...live.target, workload: { ...present, spec } as Workload, before: placement } };
}

function specAfter({ site, rendered, keys }: ProvenSite, member: Member, study: ChartStudy): PodSpec {
  const { spec } = member.target.before.template;
  const was = fieldsAt(site);
  const fields = NODE_FIELDS.map((field) => {
    const isWritten = keys.some(({ edit }) => edit.feeds?.field.at(-1) === field);
    if (member.isLive && !isWritten && (site.isResource || !study.knowsValues)) return [field, spec[field]];
    // An operator adds placement of its own.
    const value =
      member.isLive && site.isResource ? rebased(field, spec[field], was[field], rendered[field]) : rendered[field];
    return [field, differs(field, spec, { [field]: value }) ? (isSet(value) ? value : undefined) : spec[field]];
  });
  return { ...spec, ...Object.fromEntries(fields) };
}

/** What Helm's rendering with the new values makes of each member. */
export function provenMoves(
  cluster: Cluster,
  request: ReleaseRequest,
  study: ChartStudy,
  proof: Proof,
  pool: Pool,
): { moves: WrittenMove[]; unpaired: Member[] } {
  const sites = proof.sites.map(({ site }) => site);
  const { pairings, unpaired } = pairSites(cluster, sites, request.release);
  const isInstalled = pairings.some(({ live }) => live.some(({ hook }) => hook.length === 0));
  const hasNewValues = Boolean(study.given?.valueFiles?.length);
  const nameAt = (id: string): string[] =>
    pairings.flatMap(({ site, rendered }) =>
      site.id === id && (isAgent(rendered) || isStaying(request, rendered)) ? nameOf(rendered.ref) : [],
    );
  const moves = pairings.flatMap(({ site, rendered, live }) => {
    const proven = proof.sites.find((each) => each.site.id === site.id) as ProvenSite;
    const isHook = rendered.hook.length > 0;
    // The release's own values, which podfit has not seen, must have turned this one off.
    if (live.length === 0 && isInstalled && !study.knowsValues && !hasNewValues && !isHook && !site.isResource)
      return [];
    const present = live.map((member) =>
      hasNewValues && !isHook && !site.isResource ? asRendered(member, rendered) : member,
    );
    return (present.length > 0 ? present.slice(0, isHook ? 1 : undefined) : [rendered]).map(
      (member): WrittenMove => ({
        member,
        aim: aimFor(cluster, member, pool),
        after: withSpec(member.target.before, specAfter(proven, member, study)),
        paths: proven.keys.map(({ edit }) => formatPath(edit.path)),
        basis: "render",
        isCutShort: proof.isCutShort,
        sharedWith: proven.unset.flatMap(({ sharedWith }) => sharedWith.flatMap(({ id }) => nameAt(id))),
      }),
    );
  });
  return { moves, unpaired };
}
