import { listed } from "@/lib/base/english";
import { valueAt } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import { taintKind } from "@/lib/cluster/taint-kinds";
import type { ScaleUpCause } from "@/lib/diagnose/cause";
import { formatAmount } from "@/lib/k8s/quantity";
import { podRequests } from "@/lib/k8s/requests";
import { selectsNode } from "@/lib/k8s/selectors";
import { formatTaint } from "@/lib/k8s/tolerations";
import type { PodSpec } from "@/lib/k8s/types/pod";
import { capacityOf } from "@/lib/simulate/scale-up/likeness";
import type { NodeGroup } from "@/lib/simulate/scale-up/node-group";
import { predictScaleUp, type ScaleUp } from "@/lib/simulate/scale-up/predict";
import type { ScalablePool } from "@/lib/simulate/scale-up/scalable-pools";
import { backlogWith } from "../backlog/backlog";
import { backlogNote, describeBacklog, forBacklog } from "../backlog/words";
import { CLOUD_NOTE, changePool } from "../plan/node-pool";
import { unscheduledPods } from "../plan/patch-target";
import { type FixPlan, planOf, platformRequest, withNotes } from "../plan/plan";
import { tolerating, withSpec } from "../plan/spec-edits";
import { type NamedObject, nameOf } from "../plan/target";
import { propose } from "../propose";
import { COST } from "../search/costs";
import { reservation } from "../search/remedies/taints";
import { type AdviceContext, type Adviser, advise, askPlatform, type Ranked, setFields } from "./adviser";

type AtLimit = ScaleUp & { outcome: "at-limit" };

const AUTOSCALER_NOTE = "Not verified: podfit cannot tell whether the provider will deliver the node.";

function sourceOf({ source }: NodeGroup): NamedObject {
  return { ...source, kind: source.kind.split(".")[0] as string, resource: source.kind.toLowerCase() };
}

/** Room for one more node, and for as many as the other waiting replicas need. */
function newLimit({ limit, needed }: AtLimit, { cluster, target }: AdviceContext): number {
  const waiting = unscheduledPods(target).length;
  const perNode = needed - limit.used;
  const perPod = podRequests(target.subject.pod, cluster.features).get(limit.resource) ?? 0;
  // A node's DaemonSets and reserves take some of it, so pods that add up to a whole node do not fit one.
  const podsPerNode = perPod > 0 ? Math.max(1, Math.ceil(perNode / perPod) - 1) : 1;
  return limit.used + perNode * Math.max(1, Math.ceil(waiting / podsPerNode));
}

/** A limit that is raised for one workload of a backlog would be used up by whichever pods come first. */
function raiseLimit(pool: ScalablePool, scaleUp: AtLimit, context: AdviceContext): FixPlan {
  const { cluster, target } = context;
  const { used, resource } = scaleUp.limit;
  const existing = cluster.pools.find(({ name }) => name === pool.name);
  const backlog = existing && backlogWith(cluster, existing, target);
  if (!backlog) return limitPlan(cluster, pool, scaleUp, newLimit(scaleUp, context), nameOf(target.ref));
  const size = used + backlog.nodes * (capacityOf(backlog.template, resource) || scaleUp.needed - used);
  const plan = limitPlan(cluster, pool, scaleUp, size, describeBacklog(backlog));
  return forBacklog(withNotes(plan, backlogNote(backlog)), backlog);
}

function limitPlan(cluster: Cluster, pool: ScalablePool, scaleUp: AtLimit, size: number, blocked: string): FixPlan {
  const { group, limit } = scaleUp;
  const [from, to] = [formatAmount(limit.resource, limit.limit), formatAmount(limit.resource, size)];
  const wish = `the ${limit.resource === "nodes" ? "node" : limit.resource} limit of pool ${pool.name} from ${from} to ${to}`;
  const common = {
    title: `Raise ${wish}`,
    pool: pool.name,
    poolsAfter: [pool.name],
    ...platformRequest(`raise ${wish}`, blocked, "the pool may add no more nodes"),
  };
  const field = limit.path?.at(-1);
  if (limit.path && field) {
    const old = valueAt(cluster.get(group.source.kind, group.source.name, group.source.namespace), limit.path);
    const value = limit.fixed ? size : to;
    const edit = setFields(sourceOf(group), limit.path.slice(0, -1), { [field]: old }, { [field]: value });
    return planOf({ ...common, ...edit, notes: [AUTOSCALER_NOTE] });
  }
  const existing = cluster.pools.find(({ name }) => name === pool.name);
  const step = existing && changePool(existing, { verb: "set-maximum", from: limit.limit, to: size });
  const target = { kind: "NodePool", name: pool.name };
  return planOf({ ...common, target, steps: step ? [step] : [], notes: [CLOUD_NOTE] });
}

/** For a pool that has no nodes, and so none for the search to try. `asked`: the user chose this pool. */
export function enterEmptyPool(pool: ScalablePool, context: AdviceContext, asked: boolean): Ranked[] {
  const { cluster, target } = context;
  const { before, subject } = target;
  const scaleUp = predictScaleUp(cluster, subject.pod, pool);
  if (scaleUp.outcome !== "would-not-fit") return [];
  const taints = scaleUp.filterReasons.flatMap(({ reason }) =>
    reason.code === "untolerated-taint" ? reason.taint : [],
  );
  if (taints.length === 0 || taints.some((taint) => taintKind(taint) === "symptom")) return [];
  const selectsNone = !cluster.nodes.some((node) => selectsNode(subject.pod.spec, node));
  const selector =
    pool.manager === "karpenter" ? { "karpenter.sh/nodepool": pool.name } : scaleUp.group.blueprint?.labels;
  const nodeSelector = selectsNone
    ? before.template.spec.nodeSelector
    : { ...before.template.spec.nodeSelector, ...selector };
  const edited = (spec: PodSpec): PodSpec => ({ ...tolerating(spec, taints), nodeSelector });
  if (predictScaleUp(cluster, { ...subject.pod, spec: edited(subject.pod.spec) }, pool).outcome === "would-not-fit")
    return [];

  const wantsDevice = [...podRequests(subject.pod, cluster.features).keys()].some((name) =>
    taints.some(({ key }) => key === name),
  );
  const { warning, reluctance } = reservation(pool.name, taints);
  const meant = selectsNone || wantsDevice;
  const cost = meant || asked ? COST.complete + 1 : COST.reservedPool + reluctance + 1;
  const after = withSpec(before, edited(before.template.spec));
  const title = `Run on pool ${pool.name}, once it has added a node: tolerate ${listed(taints.map(formatTaint))}`;
  const edits = [{ title, weakens: meant ? undefined : warning }];
  const plans = propose(cluster, target, { edits, after, pool: pool.name });
  return [
    { cost, plans: plans.map((fix) => ({ ...fix, poolsAfter: [pool.name], notes: [...fix.notes, AUTOSCALER_NOTE] })) },
  ];
}

function adviceOn({ code, pool, scaleUp }: ScaleUpCause, context: AdviceContext): Ranked[] {
  if (scaleUp.outcome === "at-limit") return [{ cost: COST.mendOther, plans: [raiseLimit(pool, scaleUp, context)] }];
  const aim = { target: sourceOf(scaleUp.group), pool: pool.name };
  if (code === "scale-up") {
    const { lastFailure } = scaleUp.group;
    const notes = [
      ...(lastFailure ? [`Its recent nodes failed to join: ${lastFailure.message ?? lastFailure.code}`] : []),
      "If no node arrives within a few minutes, the autoscaler's events and log say why.",
    ];
    return advise(COST.mendOther, {
      ...aim,
      title: `Wait for pool ${pool.name} to add a node`,
      actor: "nobody",
      poolsAfter: [pool.name],
      notes,
    });
  }
  if (scaleUp.outcome === "would-not-fit") return [];
  const said = scaleUp.outcome === "backoff" ? (scaleUp.backoff.message ?? scaleUp.backoff.code) : undefined;
  const why = `the pool is not adding a node${said ? ` (${said})` : ""}`;
  const wish = `pool ${pool.name} to add a node`;
  return advise(COST.mendOther + 1, { ...aim, title: `Get ${wish}`, ...askPlatform(context, `get ${wish}`, why) });
}

export const growPool: Adviser = (cause, context) => ("scaleUp" in cause ? adviceOn(cause, context) : []);
