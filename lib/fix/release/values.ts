import { unique } from "@/lib/base/collections";
import { noSuch } from "@/lib/base/did-you-mean";
import { UserError } from "@/lib/base/errors";
import { isSameJson } from "@/lib/base/json-tree";
import { codes } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Pool } from "@/lib/cluster/pools/pool";
import { poolTraits } from "@/lib/diagnose/node-facts";
import { tolerationFor } from "@/lib/k8s/tolerations";
import type { KubeObject } from "@/lib/k8s/types/meta";
import { traceOf } from "../chart/hints";
import { listAbove } from "../chart/renderable";
import { type FieldEdit, fieldPaths } from "../plan/fields";
import type { Basis } from "../plan/plan";
import { nameOf } from "../plan/target";
import { guessedMoves, holderOf, oneEditPerKey, type WrittenMove } from "./guessed";
import { cataloguedHookFields, isSameJob, knownHooks } from "./hooks";
import { digestOf, futureMember, knownReleases, liveMembers, type Member, releaseName } from "./members";
import { provenMoves } from "./proven";
import { supportingObjects } from "./rendered";
import { proofKey, type ReleaseRequest, studyFor } from "./request";
import { proofNotes, unplacedNeeds } from "./words";

/** The values that move a release, and what they make of each member. */
export interface ReleaseValues {
  chart?: string;
  fields: FieldEdit[];
  moves: WrittenMove[];
  /** Of the fields that belong to no member. */
  bases: Basis[];
  notes: string[];
  /** podfit sees nothing of the release but its hooks. */
  isBare?: boolean;
  /** What the values may leave undone. */
  needs?: string[];
  supporting?: KubeObject[];
  /** The values repeat a default list of groups, and the release may have its own. */
  mayReplaceList?: boolean;
}

const HOW_TO_RENDER = "With `--chart` or `--read-helm-releases`, podfit renders the chart and proves every path.";

function isSame(a: Member, b: Member): boolean {
  return isSameJob(a, b) || nameOf(a.ref) === nameOf(b.ref);
}

/** The workloads in the cluster, and those that only the release's Secret holds. */
export function membersOf(cluster: Cluster, { release }: Pick<ReleaseRequest, "release">): Member[] {
  const live = liveMembers(cluster, release);
  const planned = (digestOf(cluster, release)?.spec.planned ?? []).map((each) => futureMember(cluster, each));
  const stored = [...knownHooks(cluster, release).filter(({ isLive }) => !isLive), ...planned];
  return [...live, ...stored.filter((member) => !live.some((each) => isSame(each, member)))];
}

function notFound(cluster: Cluster, { release }: ReleaseRequest): UserError {
  const name = releaseName(release);
  if (digestOf(cluster, release))
    return new UserError(`Release ${name} has no workload in the cluster. Name its chart with --chart.`);
  const known = knownReleases(cluster).map(releaseName);
  return new UserError(
    `${noSuch("release", name, known).message} For one that is not installed yet, name its chart with --chart.`,
  );
}

function withoutRendering(
  cluster: Cluster,
  request: ReleaseRequest,
  pool: Pool,
  problem: string | undefined,
): ReleaseValues {
  const members = membersOf(cluster, request);
  if (members.length === 0) throw problem ? new UserError(problem) : notFound(cluster, request);
  const { moves, fields } = guessedMoves(cluster, request, members, pool);
  const charts = members.flatMap((member) => holderOf(member)?.chart ?? []);
  const { taints } = poolTraits(cluster, pool);
  const wanted = {
    tolerations: taints.length > 0 ? taints.map(tolerationFor) : undefined,
    nodeSelector: pool.selector,
  };
  const all =
    fields.length > 0
      ? oneEditPerKey([...fields, ...charts.flatMap((chart) => cataloguedHookFields(chart, wanted))])
      : [];
  const forHooks = fieldPaths(all.slice(fields.length));
  const isBare = members.every(({ hook }) => hook.length > 0);
  const notes = [
    problem,
    forHooks.length > 0 &&
      `${codes(forHooks)} place the chart's hooks, which are not in the cluster now. They replace any tolerations that you gave those hooks.`,
    !problem && !isBare && `podfit sees only the workloads and hooks that are in the cluster now. ${HOW_TO_RENDER}`,
  ].filter((note) => typeof note === "string");
  return {
    chart: charts[0]?.installed.name,
    fields: all,
    moves,
    bases: forHooks.length > 0 ? ["catalogue"] : [],
    notes,
    isBare,
    needs: isBare
      ? [`The release's other workloads do not exist yet, so these values do not place them. ${HOW_TO_RENDER}`]
      : [],
  };
}

/** Proven by rendering where that was done, and from the catalogue or by convention for the rest. */
export function releaseValues(cluster: Cluster, request: ReleaseRequest, pool: Pool): ReleaseValues {
  const study = studyFor(cluster, request);
  const proof = study?.proofs.get(proofKey(request));
  if (!study?.chart || !proof) return withoutRendering(cluster, request, pool, study?.problem);
  const { moves, unpaired } = provenMoves(cluster, request, study, proof, pool);
  const stored = study.given ? [] : membersOf(cluster, request).filter(({ isLive }) => !isLive);
  const unrendered = [...unpaired, ...stored.filter((each) => !moves.some(({ member }) => isSame(member, each)))];
  if (moves.length + unrendered.length === 0)
    throw new UserError(`Chart ${study.chart.name} makes no workloads with these values.`);
  const proven = proof.keys.map(({ edit }) => edit);
  const guessed = guessedMoves(cluster, request, unrendered, pool);
  const isProven = ({ path }: FieldEdit): boolean => proven.some((each) => isSameJson(each.path, path));
  const names = codes(unique(unrendered.map(({ ref }) => ref.name)));
  const missed = study.given
    ? `The chart does not render ${names} with the values that podfit has, so those paths are not proven. Add \`--values\` or \`--read-helm-releases\`.`
    : `A release's Secret lacks its subcharts, so the paths of ${names} are not proven. Name the chart with \`--chart\`.`;
  return {
    chart: study.chart.name,
    fields: [...proven, ...guessed.fields.filter((field) => !isProven(field))],
    moves: [...moves, ...guessed.moves],
    bases: [],
    notes: [...(unrendered.length > 0 ? [missed] : []), ...proofNotes(proof)],
    needs: unplacedNeeds(proof),
    supporting: supportingObjects(traceOf(cluster, study.chart), request.release),
    mayReplaceList: !study.knowsValues && unpaired.length > 0 && proven.some(({ path }) => listAbove(path)),
  };
}
