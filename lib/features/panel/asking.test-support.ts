import type * as z from "zod";
import { loadScenario } from "@/lab/scenarios";
import type { Cluster } from "@/lib/cluster/cluster";
import { clusterOf } from "@/lib/cluster/cluster-of";
import type { Query } from "@/lib/features/query";
import { demoObjects } from "@/lib/sources/demo/cluster";
import { explanationQueries } from "./queries";

type Queries = typeof explanationQueries;

const NOW = new Date("2026-03-02T10:30:00Z");

export function demoCluster(): Cluster {
  return clusterOf(demoObjects(NOW));
}

export function scenarioCluster(name: string): Cluster {
  const { objects, version } = loadScenario(name);
  return clusterOf(objects, { version });
}

/** Asks as the page does: the parameters are validated, and the answer goes through JSON. */
export function ask<Name extends keyof Queries>(
  cluster: Cluster,
  name: Name,
  params: z.input<Queries[Name]["params"]>,
): NonNullable<ReturnType<Queries[Name]["answer"]>> {
  const query: Query = explanationQueries[name];
  const answer = query.answer({ cluster, now: NOW, sourceName: "prod" }, query.params.parse(params));
  return JSON.parse(JSON.stringify(answer ?? null));
}
