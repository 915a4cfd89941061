import { counted } from "@/lib/base/english";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Subject } from "@/lib/cluster/subject";
import type { Cause } from "@/lib/diagnose/cause";
import { patchTargetOf } from "../plan/patch-target";
import { type FixPlan, planOf } from "../plan/plan";

/** Where the group itself is at fault, no edit of one pod helps. Undefined if the trouble is on the nodes. */
export function gangPlans(cluster: Cluster, subject: Subject, cause: Cause): FixPlan[] | undefined {
  if (!("gang" in cause) || (cause.code === "gang-short" && cause.over)) return undefined;
  const { name, namespace, kind, topologyKey } = cause.gang;
  const group = { kind: kind?.split(".")[0] ?? "Pod", namespace, name };
  const { ref } = patchTargetOf(cluster, subject);
  switch (cause.code) {
    case "gang-missing": {
      const plan = cause.meant
        ? { title: `Name ${group.kind} ${cause.meant} instead of ${name}`, target: ref }
        : { title: `Create ${group.kind} ${namespace}/${name}`, target: group };
      return cause.gap ? [] : [planOf(plan)];
    }
    case "gang-incomplete": {
      const title = `Create the ${counted(cause.minimum - cause.present, "pod")} that group ${name} lacks`;
      return [planOf({ title, target: ref })];
    }
    case "gang-short": {
      const title = `Make room for ${cause.minimum} pods within one ${topologyKey}`;
      return [planOf({ title, target: group, actor: "platform-team" })];
    }
    default:
      return [];
  }
}
