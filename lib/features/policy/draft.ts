import { compareText, groupBy, unique } from "@/lib/base/collections";
import { UserError } from "@/lib/base/errors";
import type { Cluster } from "@/lib/cluster/cluster";
import { workloadOf } from "@/lib/cluster/ownership";
import { type PlacementRule, releaseOf } from "@/lib/cluster/policy";
import { namespaceOf } from "@/lib/k8s/kinds";
import { printYaml } from "@/lib/k8s/yaml";
import { drainablePods } from "@/lib/simulate/changes/node-changes";

interface Sighting {
  namespace: string;
  release?: string;
  pool: string;
}

const HEADER = `# Drafted from where pods run now. Remove each pool that a workload should not use.
# The first rule that matches decides. DaemonSets are left free to run on every pool.
`;

function sightings(cluster: Cluster): Sighting[] {
  return cluster.nodes.flatMap((node) =>
    drainablePods(node).map((pod) => ({
      namespace: namespaceOf(pod),
      release: releaseOf(cluster, pod, workloadOf(cluster, pod))?.name,
      pool: cluster.poolOf(node).name,
    })),
  );
}

function poolsOf(seen: Sighting[]): string[] {
  return unique(seen.map(({ pool }) => pool)).sort();
}

/** A rule for each set of namespaces that use the same pools, after one for each release that uses only some of them. */
export function draftPolicy(cluster: Cluster, only?: string): string {
  const seen = sightings(cluster).filter(({ namespace }) => (only ?? namespace) === namespace);
  if (seen.length === 0)
    throw new UserError("No running pod with a known node was found, so there is nothing to draft a policy from.");
  const byNamespace = [...groupBy(seen, ({ namespace }) => namespace)].sort(([a], [b]) => compareText(a, b));
  const releases = byNamespace.flatMap(([namespace, inside]) =>
    [...groupBy(inside, ({ release }) => release)].flatMap(([release, own]): PlacementRule[] =>
      release && poolsOf(own).length < poolsOf(inside).length
        ? [{ namespaces: [namespace], releases: [release], pools: poolsOf(own) }]
        : [],
    ),
  );
  const namespaces = [...groupBy(byNamespace, ([, inside]) => poolsOf(inside).join()).values()].map((alike) => ({
    namespaces: alike.map(([namespace]) => namespace),
    pools: poolsOf(alike.flatMap(([, inside]) => inside)),
  }));
  const poolLabel = cluster.options.poolLabel ?? cluster.options.policy?.poolLabel;
  return HEADER + printYaml({ poolLabel, placement: [...releases, ...namespaces] });
}
