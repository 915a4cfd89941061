import { counted, listed } from "@/lib/base/english";
import { capitalise, plainText } from "@/lib/base/prose";
import { podsOf, subjectOf } from "@/lib/cluster/ownership";
import type { Agent, CauseOf } from "@/lib/diagnose/cause";
import { needsRestart, supplyCure } from "@/lib/diagnose/cures";
import { uncreatedSubject } from "@/lib/diagnose/troubled";
import { fullName } from "@/lib/k8s/kinds";
import { formatSelector } from "@/lib/k8s/selectors";
import { formatTaint } from "@/lib/k8s/tolerations";
import { uncapitalised } from "../phrases";
import { patchTargetOf } from "../plan/patch-target";
import type { FixPlan, FixRequest } from "../plan/plan";
import { tolerating, withSpec } from "../plan/spec-edits";
import { deletePods, describing, kubectl } from "../plan/steps";
import { nameOf, targetOf } from "../plan/target";
import { propose } from "../propose";
import { COST } from "../search/costs";
import { outcomeOf } from "../search/trial";
import { type AdviceContext, type Adviser, advise, askPlatform, type Ranked } from "./adviser";

// The workload is right, and waits for another one: a device plugin, a network agent or the pods that it must be near.

/** Another workload's fix, offered for this one. It cannot be known to cure this one too. */
function onBehalf(plans: FixPlan[], whose: string, then: string, asking: FixRequest): Ranked[] {
  const borrowed = plans.map((fix) => ({
    ...fix,
    ...asking,
    title: `Fix ${whose}: ${uncapitalised(fix.title)}`,
    verified: false,
    poolsAfter: [],
    notes: [...fix.notes, `Not verified: podfit cannot check that ${then}.`],
  }));
  return borrowed.length > 0 ? [{ cost: COST.mendOther, plans: borrowed }] : [];
}

/** An agent must tolerate whatever its nodes have, the startup taint that it lifts included. */
function tolerateNodes({ workload, untolerated, isOwn }: Agent, { cluster, target: own }: AdviceContext): FixPlan[] {
  const target = isOwn ? own : patchTargetOf(cluster, uncreatedSubject(cluster, workload));
  const after = withSpec(target.before, tolerating(target.before.template.spec, untolerated));
  const edits = [{ title: `Tolerate ${listed(untolerated.map(formatTaint))}` }];
  return propose(cluster, target, { edits, after, outcome: outcomeOf(cluster, target, after) });
}

export function startAgent(agent: Agent, pool: string, then: string, context: AdviceContext): Ranked[] {
  const { cluster } = context;
  const { workload, state, unmet } = agent;
  if (agent.isOwn && state === "untolerated") return [{ cost: COST.complete, plans: tolerateNodes(agent, context) }];
  const whose = nameOf(targetOf(workload));
  const wish = `get ${whose} working on pool ${pool}`;
  const obstacle = {
    untolerated: `does not tolerate ${listed(agent.untolerated.map(formatTaint))}`,
    "not-selected": `selects ${unmet ?? "other nodes"}`,
    "not-running": "is not running there",
    running: "runs there, to no effect",
  }[state];
  const asking = askPlatform(context, wish, `that ${workload.kind} ${obstacle}`);
  const waiting = podsOf(cluster, workload).find(({ spec }) => !spec.nodeName);
  const plans =
    state === "untolerated"
      ? tolerateNodes(agent, context)
      : waiting && !agent.isOwn
        ? context.firstFixFor(subjectOf(cluster, waiting))
        : [];
  if (plans.length > 0) return onBehalf(plans, whose, then, asking);
  const draft =
    state === "not-selected"
      ? { title: `Give pool ${pool} the label ${unmet ?? "that is missing"}, which ${whose} selects` }
      : {
          title: `Find out from its log why ${whose} does not work on pool ${pool}`,
          steps: [kubectl("logs", targetOf(workload))],
        };
  return advise(COST.mendOther, { ...draft, format: "none", target: targetOf(workload), pool, ...asking });
}

/** A few at a time, since an agent that restarts may disturb its node. */
const MOST_RESTARTED = 3;

function restartAgent(
  { workload }: Agent,
  { scope, taint }: CauseOf<"nodes-unwell">,
  context: AdviceContext,
): Ranked[] {
  const nodes = new Set(scope.nodes.map(({ name }) => name));
  const pods = podsOf(context.cluster, workload)
    .filter(({ spec }) => nodes.has(spec.nodeName ?? ""))
    .slice(0, MOST_RESTARTED);
  const where = listed(pods.map(({ spec }) => spec.nodeName ?? ""));
  const wish = `restart the pod of ${nameOf(targetOf(workload))} on ${where}`;
  const effects = {
    disrupts: [`Restarts that agent on ${where}. Pods that already run there may lose its service for a moment.`],
    warnings: [`Restarts ${counted(pods.length, "agent pod")}`],
  };
  return advise(COST.mendOther, {
    title: capitalise(wish),
    target: targetOf(workload),
    steps: deletePods(pods).map((step) => describing(step, effects)),
    pool: scope.pool,
    notes: [
      "Not verified: podfit cannot check that it then lifts the taint. If the taint stays, read the agent's log. If it comes back, the node group sets it as a lasting taint.",
    ],
    ...askPlatform(context, wish, `the taint ${taint.key} has stayed although that agent runs`),
  });
}

function howToAdvertise(pool: string, resource: string, offered: string | undefined): string {
  if (resource.startsWith("hugepages-"))
    return `Reserve pages of that size on the nodes of pool ${pool}, and restart their kubelets.`;
  if (offered?.endsWith(".shared"))
    return `Pool ${pool} has the device, as ${offered}. Its device plugin renames shared devices; in NVIDIA's, renameByDefault: false keeps the plain name.`;
  if (offered)
    return `Pool ${pool} has the device, as ${offered}. The settings of its device plugin, such as the MIG strategy, decide that name.`;
  if (resource.startsWith("vpc.amazonaws.com/")) return `To get it, ${plainText(supplyCure(resource))}.`;
  return `If pool ${pool} has the hardware, it lacks the device plugin or kubelet setting that offers it.`;
}

export const mendOtherWorkload: Adviser = (cause, context) => {
  if (cause.code === "nodes-unwell" && cause.agent) {
    if (needsRestart(cause)) return restartAgent(cause.agent, cause, context);
    return startAgent(cause.agent, cause.scope.pool, `it then lifts the taint ${cause.taint.key}`, context);
  }
  if (cause.code === "not-advertised") {
    const { plugin, scope, resource, substitutes } = cause;
    if (plugin) return startAgent(plugin, scope.pool, `the nodes then advertise ${resource}`, context);
    const wish = `nodes that advertise ${resource}`;
    const notes = [howToAdvertise(scope.pool, resource, substitutes[0])];
    const asking = askPlatform(context, `provide ${wish}`, "none that it may use does");
    return advise(COST.addNodes, {
      title: `Provide ${wish}`,
      target: { kind: "NodePool", name: scope.pool },
      notes,
      ...asking,
    });
  }
  if (cause.code !== "no-partner") return [];
  const partner = cause.waiting.find(({ own }) => !own);
  const [pod] = partner?.pods ?? [];
  if (!partner || !pod) return [];
  const wanted = formatSelector(cause.terms[0]?.labelSelector);
  const request = `Could you get ${fullName(pod)} running? ${nameOf(context.target.ref)} must run near a pod with ${wanted}.`;
  const plans = context.firstFixFor(subjectOf(context.cluster, pod));
  const isOwnTeam = partner.namespace === context.target.ref.namespace;
  const asking: FixRequest = isOwnTeam ? { actor: "workload-team" } : { actor: "other-team", request };
  return onBehalf(plans, nameOf(partner), "this pod then fits beside it", asking);
};
