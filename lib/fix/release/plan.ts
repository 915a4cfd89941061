import { groupBy, sumBy, unique } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import { UserError } from "@/lib/base/errors";
import { isSameJson } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Pool } from "@/lib/cluster/pools/pool";
import { poolTraits } from "@/lib/diagnose/node-facts";
import { isPending } from "@/lib/k8s/pods";
import { tolerates } from "@/lib/k8s/tolerations";
import type { UpgradeOptions } from "../chart/upgrade";
import { admissionPolicyPlan } from "../owners/admission-policy";
import { keeperNotes } from "../owners/values-holder";
import { poolNamed } from "../pin";
import { disruptionOf } from "../plan/disruption";
import { distinct } from "../plan/distinct";
import { type Basis, type EditPlan, type FixPlan, planOf, weakestBasis } from "../plan/plan";
import { withSpec } from "../plan/spec-edits";
import { describing, type Step } from "../plan/steps";
import { takeEffect } from "../plan/take-effect";
import { nameOf } from "../plan/target";
import { undoOf } from "../plan/undo";
import { selectorCaveat } from "../search/confine";
import { reservation } from "../search/remedies/taints";
import { aimFor, isMeantFor, policyPools } from "./aim";
import { delivered, wouldHang } from "./deliver";
import { holderOf, type WrittenMove } from "./guessed";
import { isAwaited, unfinishedRun } from "./hooks";
import { digestOf, isAgent, releaseName } from "./members";
import type { ReleaseWorkload } from "./outcome";
import { isStaying, type ReleaseRequest, studyFor } from "./request";
import { type Landing, playTogether } from "./together";
import { type ReleaseValues, releaseValues } from "./values";
import { describeMove, estimateNotes } from "./words";

interface Judged extends WrittenMove, Landing {
  workload: ReleaseWorkload;
}

const UNSEEN_LIST =
  "There is no command, because these values repeat a list from the chart, and the release seems to have its own. Add `--values` or `--read-helm-releases`.";

function isChanged({ member, after }: WrittenMove): boolean {
  return !isSameJson(member.target.before, after);
}

/** The edit with what it disrupts, and the steps without which some pods would stay as they are. */
function stepsFor(cluster: Cluster, [edit, ...rest]: EditPlan["steps"], judged: Judged[]): Step[] {
  if (edit.type === "values-file") return [edit];
  const touched = judged.filter((move) => move.member.isLive && move.member.hook.length === 0 && isChanged(move));
  const around = touched.map(({ member, after, outcome }) =>
    takeEffect(cluster, member.target, after, outcome, edit.type === "helm-upgrade" ? "tool" : "operator"),
  );
  const effects = touched.map(({ member, after, outcome }) => disruptionOf(member.target, after, outcome));
  const restarted = sumBy(
    touched,
    ({ member, outcome }) => (outcome?.restarted ?? member.target.pods).filter((pod) => !isPending(pod)).length,
  );
  const others = effects.flatMap(({ warnings = [] }) => warnings).filter((warning) => !warning.startsWith("Restarts"));
  const warnings = [...(restarted > 0 ? [`Restarts ${counted(restarted, "pod")}`] : []), ...others];
  return [
    ...around.flatMap(({ before = [] }) => before),
    {
      ...describing(edit, { disrupts: effects.flatMap(({ disrupts = [] }) => disrupts), warnings }),
      undo: undoOf(edit),
    },
    ...rest,
    ...around.flatMap(({ after = [] }) => after),
  ];
}

function costsOf(cluster: Cluster, moved: Judged[], pool: Pool): string[] {
  const taints = poolTraits(cluster, pool).taints.filter((taint) =>
    moved.some(({ member }) => !tolerates(member.target.before.template.spec.tolerations, taint)),
  );
  const isMeant = moved.some(({ member }) => isMeantFor(cluster, member, pool));
  const against = moved.filter(({ member }) => policyPools(cluster, member)?.includes(pool.name) === false);
  const losing = groupBy(
    moved.filter((move) => move.aim.dropped.length > 0 && isChanged(move)),
    ({ aim }) => listed(aim.dropped),
  );
  const names = (moves: Judged[]): string => listed(unique(moves.map(({ member }) => member.ref.name)));
  return [
    ...(against.length > 0
      ? [`The policy does not put ${names(against)} in pool ${pool.name}.`]
      : [reservation(pool.name, isMeant ? [] : taints).warning ?? []].flat()),
    ...[...losing].map(([dropped, moves]) => `The pods of ${names(moves)} no longer require ${dropped}.`),
  ];
}

/** For a workload that values cannot place, an admission policy. A DaemonSet's controller would not see one. */
function workaround(
  cluster: Cluster,
  { member, after, workload }: Judged,
  pool: Pool,
): { plan?: FixPlan; need: string } {
  const wanted = withSpec(after, aimFor(cluster, member, pool, after.template.spec).spec);
  const policy = !member.isEstimate && admissionPolicyPlan(member.ownership, { before: after, after: wanted });
  const problem = `${nameOf(member.ref)}: ${workload.summary}`;
  if (!policy) return { need: `${problem} Patch it with a Helm post-renderer, or change the chart.` };
  const { produces: _, ...facts } = policy;
  const title = `By admission policy: keep ${nameOf(member.ref)} on pool ${pool.name}`;
  const plan = planOf({ ...facts, title, pool: pool.name, poolsAfter: [pool.name] });
  return { plan, need: `${problem} An admission policy can: see the other fixes.` };
}

function titleOf({ release, stays = [] }: ReleaseRequest, { isBare }: ReleaseValues, pool: Pool): string {
  const part = isBare ? "the hooks of " : stays.length > 0 ? "the blocked workloads of " : "";
  return `Run ${part}release ${releaseName(release)} on pool ${pool.name}`;
}

function editOf(
  cluster: Cluster,
  request: ReleaseRequest,
  values: ReleaseValues,
  judged: Judged[],
  basis: Basis,
): EditPlan {
  const { release } = request;
  const lead =
    judged.find(({ member }) => member.isLive && holderOf(member)) ?? judged.find(({ member }) => holderOf(member));
  const holder = lead && holderOf(lead.member);
  if (!holder)
    throw new UserError(`Release ${releaseName(release)} is managed by something that takes no Helm values.`);
  const study = studyFor(cluster, request);
  const retry = unfinishedRun(cluster, release);
  const installs = !digestOf(cluster, release) && !judged.some(({ member }) => member.isLive);
  const installed = holder.chart.installed.version;
  const changesChart =
    !installs && installed !== undefined && study?.given?.chart && study.chart?.version !== installed;
  const options: UpgradeOptions = { ...study?.given, retry, installs, changesChart };
  const hanging = judged.filter(
    ({ member, stall }) => stall && isAwaited(member, retry?.of ?? (installs ? "install" : "upgrade")),
  );
  const withheld =
    wouldHang(hanging.map(({ member }) => nameOf(member.ref))) ?? (values.mayReplaceList ? UNSEEN_LIST : undefined);
  const { before } = lead.member.target;
  const notes = [
    ...(changesChart
      ? [`The release has version ${installed} of the chart, and the command upgrades it to ${study?.chart?.version}.`]
      : []),
    ...lead.member.ownership.managers.slice(-1).flatMap((manager) => keeperNotes(lead.member.ownership, manager)),
  ];
  return delivered(
    holder,
    { change: { before, after: before }, fields: values.fields, missing: [], basis, notes },
    { study, options, withheld },
  );
}

/** One fix that moves all of a release, verified together, and then workarounds for what values cannot move. */
export function releasePlans(cluster: Cluster, request: ReleaseRequest): [FixPlan, ...FixPlan[]] {
  const { release } = request;
  const pool = poolNamed(cluster, request.pool);
  const values = releaseValues(cluster, request, pool);
  const landings = playTogether(
    cluster,
    values.moves.filter((move) => !isStaying(request, move.member) || isChanged(move) || !move.member.isLive),
    values.supporting,
  );
  const judged = values.moves.map((move): Judged => {
    const landed = { ...move, ...landings.get(move) };
    return { ...landed, workload: describeMove(cluster, landed, isStaying(request, move.member)) };
  });
  const workloads = distinct(judged.map(({ workload }) => workload));
  const workarounds = judged
    .filter(({ workload: { result } }) => result === "unmoved" || result === "unconfined")
    .map((move) => workaround(cluster, move, pool));
  const policies = workarounds.flatMap(({ plan }) => plan ?? []);
  const pinned = judged.filter(({ member, workload }) => !isAgent(member) && workload.result !== "stays");
  const unverifiedNotes = unique(judged.flatMap(({ outcome }) => outcome?.whyUnverified ?? [])).map(
    (why) => `Not verified: ${why}.`,
  );
  const stalls = workloads.flatMap((each) => (each.result === "stalls" ? `${nameOf(each)}: ${each.summary}` : []));
  const isSound = stalls.length === 0 && workloads.every(({ result }) => result !== "unmoved");
  const bases = [...values.bases, ...workloads.flatMap(({ basis }) => basis ?? [])];
  const basis = weakestBasis(bases) ?? judged[0]?.basis ?? "guess";
  const facts = {
    pool: pool.name,
    basis,
    release: { ...release, chart: values.chart, workloads },
    poolsAfter: unique((pinned.length > 0 ? pinned : judged).flatMap(({ workload }) => workload.poolsAfter)),
    nodesAfter: unique(pinned.flatMap(({ outcome }) => outcome?.nodesAfter ?? [])),
    alsoNeeds: unique([
      ...stalls,
      ...workarounds.map(({ need }) => need),
      ...(values.needs ?? []),
      ...[(pinned.length > 0 && selectorCaveat(pool)) || []].flat(),
    ]),
  };
  const notes = [...unverifiedNotes, ...values.notes, ...estimateNotes(judged)];
  const isIdle = values.fields.length === 0 && !(isSound && unfinishedRun(cluster, release));
  if (isIdle) {
    const named = `release ${releaseName(release)}`;
    const isShort = workarounds.length > 0;
    const lacks =
      basis === "render" && !judged.some(({ isCutShort }) => isCutShort)
        ? `The chart of ${named} has no setting for the rest`
        : `podfit could not find the value for the rest of ${named}`;
    const title = isShort ? lacks : `The values of ${named} already put it on pool ${pool.name}`;
    const idle = planOf({
      ...facts,
      title,
      notes,
      target: { kind: "Helm", ...release },
      actor: isShort || !isSound ? "workload-team" : "nobody",
    });
    return [idle, ...policies];
  }
  const { produces: _, ...edit } = editOf(cluster, request, values, judged, basis);
  const plan = planOf({
    ...edit,
    ...facts,
    title: titleOf(request, values, pool),
    steps: stepsFor(cluster, edit.steps, judged),
    notes: [...edit.notes, ...notes],
    verified: isSound && unverifiedNotes.length === 0,
    weakens: costsOf(cluster, pinned, pool),
  });
  return [plan, ...policies];
}
