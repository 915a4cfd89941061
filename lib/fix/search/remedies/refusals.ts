import { unique } from "@/lib/base/collections";
import { listed } from "@/lib/base/english";
import { amountOf, formatAmount, thousandths } from "@/lib/k8s/quantity";
import { allContainers } from "@/lib/k8s/requests";
import type { Container, PodSpec } from "@/lib/k8s/types/pod";
import type { AdmissionError } from "@/lib/simulate/admission/admit";
import { quotaResource } from "@/lib/simulate/admission/quota";
import { mapContainers, withoutSelector, withResource, withSpec } from "../../plan/spec-edits";
import { COST } from "../costs";
import type { StalledRollout, WorkloadEdit } from "../remedy";
import { amountIn, capped, DEEPEST_CUT, type Side, wasChosen } from "./cap";
import { oldPodsFirst } from "./strategy";

type RefusalOf<Code extends AdmissionError["code"]> = Extract<AdmissionError, { code: Code }>;
type Step = Omit<WorkloadEdit, "after"> & { spec: PodSpec };

const MODEST: Record<Side, Record<string, string>> = {
  requests: { cpu: "50m", memory: "64Mi" },
  limits: { cpu: "500m", memory: "256Mi" },
};

function admitted({ pod }: StalledRollout, name: string): Pick<Container, "resources"> {
  return allContainers(pod.spec).find((container) => container.name === name) ?? {};
}

/** A limit alone would become the request too, so a container that has neither gets both. */
function stating(container: Container, field: string): Container {
  const [side, resource] = field.split(".") as [Side, string];
  const request = container.resources?.requests?.[resource] ?? MODEST.requests[resource] ?? "0";
  const requesting = withResource(container, "requests", resource, request);
  const modest = MODEST.limits[resource] ?? request;
  const limit = thousandths(request) > thousandths(modest) ? request : modest;
  return side === "limits" ? withResource(requesting, "limits", resource, limit) : requesting;
}

function stateValues({ missing }: RefusalOf<"quota-needs-values">, { placement }: StalledRollout): Step {
  const spec = mapContainers(placement.template.spec, (container) =>
    missing
      .filter((each) => each.container === container.name)
      .reduce((edited, { field }) => stating(edited, field), container),
  );
  const fields = listed(unique(missing.map(({ field }) => field)).sort());
  return {
    id: "state resources",
    title: `State ${fields} for ${listed(unique(missing.map(({ container }) => container)))}`,
    cost: COST.correct,
    spec,
    alsoNeeds: "The amounts are a modest guess: set them to what the container really uses.",
  };
}

/** Moves one amount of a container, and the other with it if the request would then exceed the limit. */
function setAmount(stalled: StalledRollout, name: string, side: Side, resource: string, quantity: string): PodSpec {
  const other: Side = side === "requests" ? "limits" : "requests";
  const [amount, theirs] = [amountOf(resource, quantity), amountIn(admitted(stalled, name), other, resource)];
  const crosses = theirs > 0 && (side === "requests" ? amount > theirs : amount < theirs);
  return mapContainers(stalled.placement.template.spec, (container) => {
    if (container.name !== name) return container;
    return withResource(
      crosses ? withResource(container, other, resource, quantity) : container,
      side,
      resource,
      quantity,
    );
  });
}

function obeyRange(refusal: RefusalOf<"limit-range">, stalled: StalledRollout): Step[] {
  const { pod, placement } = stalled;
  const { container, resource, rule, bound, limitRange } = refusal;
  const name = container ?? pod.spec.containers[0]?.name ?? "";
  const limit = amountIn(admitted(stalled, name), "limits", resource);
  const [side, quantity]: [Side, string] =
    rule === "ratio"
      ? ["requests", formatAmount(resource, Math.ceil((limit * 1000) / Number(thousandths(bound))))]
      : [refusal.field, bound];
  const whole =
    !container && rule === "max"
      ? capped(pod, placement.template.spec, side, resource, amountOf(resource, bound))
      : undefined;
  if (rule === "ratio" && limit === 0) return [];
  const noun = side === "requests" ? "request" : "limit";
  return [
    {
      id: `${side} ${resource} ${name}`,
      title: `Set the ${resource} ${noun} of ${listed(whole?.containers ?? [name])} to ${whole?.quantity ?? quantity}, as LimitRange ${limitRange} demands`,
      cost: rule === "max" ? COST.trimRequest : COST.complete,
      spec: whole?.spec ?? setAmount(stalled, name, side, resource, quantity),
      weakens: rule === "max" ? `The pod may use no more than ${bound} of ${resource}.` : undefined,
    },
  ];
}

function fitQuota(
  { quota, resource: key, asked, used, hard }: RefusalOf<"quota-exceeded">,
  stalled: StalledRollout,
): Step[] {
  const { pod, placement, target, ownPods, oldPods, missing } = stalled;
  const [side, resource]: [Side, string] = [key.startsWith("limits.") ? "limits" : "requests", quotaResource(key)];
  const share = Math.floor((hard - used + asked * ownPods.length) / (missing + ownPods.length - oldPods.length));
  const cut = share < asked ? capped(pod, placement.template.spec, side, resource, share) : undefined;
  if (!cut) return [];
  const chosen = wasChosen(target, cut, side, resource);
  if (chosen && share < DEEPEST_CUT * asked) return [];
  return [
    {
      id: `${side} ${resource}`,
      title: `Lower ${key} of ${listed(cut.containers)} to ${cut.quantity}, to stay within quota ${quota}`,
      cost: chosen ? COST.shrinkToRoom : COST.trimRequest,
      spec: cut.spec,
      weakens: `Each pod has less than the ${formatAmount(resource, asked)} of ${key} that it asked for.`,
    },
  ];
}

function stepsFor(refusal: AdmissionError, stalled: StalledRollout): Step[] {
  const { spec } = stalled.placement.template;
  switch (refusal.code) {
    case "quota-needs-values":
      return [stateValues(refusal, stalled)];
    case "quota-exceeded":
      return fitQuota(refusal, stalled);
    case "limit-range":
      return obeyRange(refusal, stalled);
    case "request-above-limit": {
      const { container, resource, request } = refusal;
      const title = `Give ${container} a ${resource} limit of ${request}, as high as its request`;
      const raised = setAmount(stalled, container, "limits", resource, request);
      return [{ id: `limits ${resource} ${container}`, title, cost: COST.complete, spec: raised }];
    }
    case "class-missing": {
      const isPriority = refusal.kind === "PriorityClass";
      const field = isPriority ? "priorityClassName" : "runtimeClassName";
      const weakens = `The pod gets the default ${isPriority ? "priority" : "runtime, without the sandbox or devices"} in place of ${refusal.name}.`;
      const cost = isPriority ? COST.dropRule : COST.shrinkToRoom;
      return [
        { id: field, title: `Remove ${field}: ${refusal.name}`, cost, weakens, spec: { ...spec, [field]: undefined } },
      ];
    }
    case "runtime-class-conflict": {
      const title = `Leave ${refusal.key} to RuntimeClass ${refusal.name}, which selects ${refusal.classValue}`;
      return [{ id: "runtime selector", title, cost: COST.replaceSelector, spec: withoutSelector(spec, refusal.key) }];
    }
  }
}

/** The edits that might get a refused pod past admission, for its first refusal. */
export function satisfyAdmission(stalled: StalledRollout): WorkloadEdit[] {
  const [refusal] = stalled.refusals;
  if (!refusal) return [];
  const edits = stepsFor(refusal, stalled).map(({ spec, ...step }) => ({
    ...step,
    after: withSpec(stalled.placement, spec),
  }));
  return refusal.code === "quota-exceeded" ? [...edits, ...oldPodsFirst(stalled)] : edits;
}
