import { groupBy } from "@/lib/base/collections";
import { listed } from "@/lib/base/english";
import { code, codes, quote } from "@/lib/base/prose";
import type { Subject } from "@/lib/cluster/subject";
import type { CauseOf, CreationCause } from "@/lib/diagnose/cause";
import { namespaceOf } from "@/lib/k8s/kinds";
import { figuresLike } from "@/lib/k8s/units";
import type { AdmissionError } from "@/lib/simulate/admission/admit";
import type { CauseMessage, CauseMessages } from "../cause-message";

type RefusalOf<Code extends AdmissionError["code"]> = Extract<AdmissionError, { code: Code }>;

function quotaExceeded({ quota, resource, asked, used, hard }: RefusalOf<"quota-exceeded">): CauseMessage {
  const { needed, offered } = figuresLike(resource.replace(/^.*(requests|limits)\./, ""), asked);
  return {
    says: `ResourceQuota ${code(quota)} allows ${offered(hard)} of ${code(resource)}, ${needed(used)} is in use, and a new pod needs ${needed(asked)} (${needed(used + asked - hard)} short)`,
    next: "raise the quota, unless the pods can ask for less",
    title: `Over quota ${code(quota)}`,
  };
}

function quotaNeedsValues({ quota, missing }: RefusalOf<"quota-needs-values">): CauseMessage {
  const lacks = [...groupBy(missing, ({ container }) => container)].map(([container, absent]) => {
    const fields = absent.map(({ field }) => field);
    return `${code(container)} has no ${codes(fields, "or")}`;
  });
  return {
    says: `ResourceQuota ${code(quota)} obliges every container, init containers too, to state its resources, and ${listed(lacks)}`,
    next: "add them, as raising the quota would not help",
    title: `Quota ${code(quota)} needs resources to be stated`,
  };
}

function outOfRange(refusal: RefusalOf<"limit-range">): CauseMessage {
  const { limitRange, container, resource, rule, field, bound, value } = refusal;
  const whose = container ? `container ${code(container)}` : "the pod";
  const allows = { min: "requires at least", max: "allows at most", ratio: "allows a limit-to-request ratio of" }[rule];
  const setting = rule === "ratio" ? "a ratio" : code(`${field}.${resource}`);
  return {
    says: `LimitRange ${code(limitRange)} ${allows} ${code(bound)} ${rule === "ratio" ? "for " : ""}${resource}, and ${whose} ${value ? `has ${setting} of ${code(value)}` : `states no ${code(`${field}.${resource}`)}`}`,
    next: "bring the value within the range",
    title: `Outside LimitRange ${code(limitRange)}`,
  };
}

/** Why the API server refuses to create a pod. */
export function admissionMessage(refusal: AdmissionError): CauseMessage {
  switch (refusal.code) {
    case "quota-exceeded":
      return quotaExceeded(refusal);
    case "quota-needs-values":
      return quotaNeedsValues(refusal);
    case "limit-range":
      return outOfRange(refusal);
    case "request-above-limit": {
      const { container, resource, request, limit, limitRange } = refusal;
      const origin = limitRange ? `, which LimitRange ${code(limitRange)} fills in` : "";
      return {
        says: `container ${code(container)} requests ${code(request)} ${resource}, more than its limit of ${code(limit)}${origin}`,
        next: "state a limit that is at least the request",
        title: "A request is above its limit",
      };
    }
    case "class-missing":
      return {
        says: `${refusal.kind} ${code(refusal.name)} does not exist`,
        next: "name a class that exists, or ask the platform team to create it",
        title: `${refusal.kind} ${code(refusal.name)} does not exist`,
      };
    case "runtime-class-conflict": {
      const { name, key, podValue, classValue } = refusal;
      return {
        says: `it selects ${code(`${key}=${podValue}`)}, and its RuntimeClass ${code(name)} selects ${code(`${key}=${classValue}`)}`,
        next: "drop that selector, or the class",
        title: "A selector contradicts its RuntimeClass",
      };
    }
  }
}

function createFailed({ by, name = "", message }: CauseOf<"create-failed">, { pod }: Subject): CauseMessage {
  const [who, said] = [code(name), quote(message)];
  const words: Record<typeof by, [says: string, next: string, title: string]> = {
    "service-account": [
      `ServiceAccount ${who} does not exist`,
      `create it, or correct ${code("serviceAccountName")}`,
      "A ServiceAccount is missing",
    ],
    webhook: [`admission webhook ${who} denies them (${said})`, "meet the webhook's rule", `Denied by webhook ${who}`],
    "webhook-down": [
      `admission webhook ${who} does not answer (${said})`,
      "repair or remove the webhook",
      `Webhook ${who} is down`,
    ],
    "pod-security": [
      `they break the namespace's Pod Security level ${who} (${said})`,
      `tighten the pod's ${code("securityContext")}, or ask the platform team for another level`,
      "Refused by Pod Security",
    ],
    policy: [`admission policy ${who} denies them (${said})`, "meet the policy's rule", `Denied by policy ${who}`],
    quota: [
      `ResourceQuota ${who} refuses them (${said})`,
      "meet the quota, or ask the platform team to change it",
      `Over quota ${who}`,
    ],
    "priority-quota": [
      `this cluster admits priority class ${code(pod.spec.priorityClassName ?? "")} only in a namespace with a ResourceQuota for that class, and ${code(namespaceOf(pod))} has none`,
      "create such a quota, unless the pods can do without the class",
      "A priority class needs a quota",
    ],
    "node-selector": [
      `their selector contradicts the one that their ${name} imposes (${said})`,
      "drop that selector, or ask the platform team to change the namespace's",
      "A selector contradicts its namespace's",
    ],
    other: [`the API server refuses them (${said})`, "correct what it objects to", "Refused by the API server"],
  };
  const [says, next, title] = words[by];
  return { says, next, title };
}

export const creationMessages: CauseMessages<CreationCause> = {
  refused: ({ refusal, surge, meant }) => {
    const message = admissionMessage(refusal);
    if (meant) return { ...message, says: `${message.says}, while ${code(meant)} does`, next: "correct the name" };
    const next = `set ${code("maxSurge: 0")} and ${code("maxUnavailable: 1")}, or ask the platform team for a larger quota`;
    return surge
      ? { ...message, says: `${message.says}, which leaves no room for the rollout's extra pod`, next }
      : message;
  },
  "create-failed": createFailed,
  "no-pods": (_, { workload }) => ({
    says: `the ${workload?.kind} lacks pods, and neither its status nor an event says why`,
    next: `run ${code("kubectl describe")} on it, and check that its controller is running`,
    title: "Pods are missing for no known reason",
  }),
};
