import { code } from "@/lib/base/prose";
import { allContainers } from "@/lib/k8s/requests";
import type { Pod } from "@/lib/k8s/types/pod";
import type { Extender } from "@/lib/k8s/types/scheduler-config";
import { type SchedulerPlugin, undecidedEverywhere } from "../plugin";
import { unmodelled } from "../unknowns";

function isAskedAbout({ managedResources = [] }: Extender, { spec }: Pod): boolean {
  const named = allContainers(spec).flatMap(({ resources }) =>
    Object.keys({ ...resources?.requests, ...resources?.limits }),
  );
  return managedResources.length === 0 || managedResources.some(({ name }) => named.includes(name));
}

/** Not a plugin of the scheduler. It stands for a profile's unknown plugins and extenders, which may refuse any node. */
export function foreignParts(
  plugins: readonly string[],
  extenders: readonly Extender[],
): SchedulerPlugin<"ForeignParts"> {
  return {
    name: "ForeignParts",
    title: "Other plugins",
    reads: [],
    isLocal: true,
    reasons: {},
    preFilter(pod) {
      const asked = extenders.filter((each) => isAskedAbout(each, pod));
      const parts = [...plugins, ...asked.map(({ host }) => `the scheduler's extender at ${code(host)}`)];
      return undecidedEverywhere(parts.map(unmodelled));
    },
  };
}
