import { formatAmount } from "@/lib/k8s/quantity";
import { allContainers, containerRequests, isPodLevelResource } from "@/lib/k8s/requests";
import { formatRequirement, requirementsFrom } from "@/lib/k8s/selectors";
import type { LabelSelector, Requirement } from "@/lib/k8s/types/meta";
import type { PodAffinityTerm, PodSpec } from "@/lib/k8s/types/pod";
import type { Admission, AdmissionStep } from "./step";

/** A missing request takes the limit's value. An explicit 0 stays. */
export const copyLimitsToRequests: AdmissionStep = (admission, { features }) => {
  const { spec } = admission.pod;
  for (const { name: container, resources } of allContainers(spec)) {
    for (const [resource, value] of Object.entries(resources?.limits ?? {})) {
      if (!resources || resources.requests?.[resource] !== undefined) continue;
      resources.requests = { ...resources.requests, [resource]: value };
      admission.additions.push({ by: "limits", container, field: `requests.${resource}`, value });
    }
  }
  if (features.PodLevelResources) defaultPodLevelRequests(admission);
};

/** With any pod-level limit, a missing pod-level request is the containers' total or, without one, the limit. */
function defaultPodLevelRequests({ pod: { spec }, additions }: Admission): void {
  const { resources } = spec;
  if (!resources?.limits || Object.keys(resources.limits).length === 0) return;
  const totals = [...containerRequests(spec)].map(([name, amount]) => [name, formatAmount(name, amount)] as const);
  for (const [resource, value] of [...totals, ...Object.entries(resources.limits)]) {
    if (!isPodLevelResource(resource) || resources.requests?.[resource] !== undefined) continue;
    resources.requests = { ...resources.requests, [resource]: value };
    additions.push({ by: "limits", field: `requests.${resource}`, value });
  }
}

export const useHostNetworkPorts: AdmissionStep = ({ pod: { spec }, additions }) => {
  if (!spec.hostNetwork) return;
  for (const { name: container, ports = [] } of allContainers(spec)) {
    for (const port of ports.filter(({ hostPort }) => !hostPort)) {
      port.hostPort = port.containerPort;
      additions.push({ by: "hostNetwork", container, field: "hostPort", value: String(port.hostPort) });
    }
  }
};

const GRACE_SECONDS = 300;

export const addDefaultTolerations: AdmissionStep = ({ pod: { spec }, additions }) => {
  for (const key of ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"]) {
    const isCovered = spec.tolerations?.some(
      (own) => (!own.key || own.key === key) && (!own.effect || own.effect === "NoExecute"),
    );
    if (isCovered) continue;
    spec.tolerations ??= [];
    spec.tolerations.push({ key, operator: "Exists", effect: "NoExecute", tolerationSeconds: GRACE_SECONDS });
    additions.push({ by: "defaults", field: "tolerations", value: `${key}:NoExecute` });
  }
};

type Keyed = Pick<PodAffinityTerm, "labelSelector" | "matchLabelKeys" | "mismatchLabelKeys">;

function affinityTerms({ affinity }: PodSpec): Keyed[] {
  return [affinity?.podAffinity, affinity?.podAntiAffinity].flatMap((rules) => [
    ...(rules?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
    ...(rules?.preferredDuringSchedulingIgnoredDuringExecution?.map((each) => each.podAffinityTerm) ?? []),
  ]);
}

function isIn(selector: LabelSelector, { key, operator }: Requirement): boolean {
  return selector.matchExpressions?.some((own) => own.key === key && own.operator === operator) ?? false;
}

/** The pod's own values for these keys join the selector. */
export const mergeLabelKeys: AdmissionStep = ({ pod: { spec, metadata }, additions }, { features }) => {
  const keyed: Keyed[] = [
    ...(features.MatchLabelKeysInPodAffinity ? affinityTerms(spec) : []),
    ...(features.MatchLabelKeysInPodTopologySpreadSelectorMerge ? (spec.topologySpreadConstraints ?? []) : []),
  ];
  for (const rule of keyed) {
    const selector = rule.labelSelector;
    if (!selector) continue;
    const merged = [
      ...requirementsFrom(metadata.labels, rule.matchLabelKeys ?? []),
      ...requirementsFrom(metadata.labels, rule.mismatchLabelKeys ?? [], "NotIn"),
    ];
    const fresh = merged.filter((requirement) => !isIn(selector, requirement));
    if (fresh.length === 0) continue;
    rule.labelSelector = { ...selector, matchExpressions: [...(selector.matchExpressions ?? []), ...fresh] };
    additions.push({ by: "matchLabelKeys", field: "labelSelector", value: fresh.map(formatRequirement).join(", ") });
  }
};
