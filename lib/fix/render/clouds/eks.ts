import { REGION_LABEL } from "@/lib/k8s/selectors";
import type { CloudPool, PoolChange } from "../../plan/node-pool";
import type { Script } from "../script";
import { shellLine, type Word } from "../shell";
import { atLeast } from "./lists";

const EFFECTS = { NoSchedule: "NO_SCHEDULE", NoExecute: "NO_EXECUTE", PreferNoSchedule: "PREFER_NO_SCHEDULE" };

/** What a new group takes from the old one. aws prints nothing for an empty map or list, unless it is made text. */
const COPIED = [
  ["node-role", "nodegroup.nodeRole"],
  ["ami-type", "nodegroup.amiType"],
  ["capacity-type", "nodegroup.capacityType"],
  ["labels", "to_string(nodegroup.labels || `{}`)"],
  ["taints", "to_string(nodegroup.taints || `[]`)"],
] as const;

export function eksLines(script: Script, pool: CloudPool, change: PoolChange): string[] {
  const { labels, instanceType } = pool;
  const cluster = labels["alpha.eksctl.io/cluster-name"] ?? script.needed("CLUSTER", "the cluster name");
  const region = labels[REGION_LABEL] ? ["--region", labels[REGION_LABEL]] : [];
  const aws = (verb: string, name: string, ...words: Word[]): string =>
    shellLine("aws", "eks", verb, "--cluster-name", cluster, "--nodegroup-name", name, ...region, ...words);
  const read = (variable: string, query: string): string =>
    `${variable}=$(${aws("describe-nodegroup", pool.name, "--query", query, "--output", "text")})`;
  const update = (...words: Word[]): string => aws("update-nodegroup-config", pool.name, ...words);
  switch (change.verb) {
    case "resize": {
      const scaling = `"desiredSize=${change.to},maxSize=${atLeast("maximum", change.to)}"`;
      return [read("maximum", "nodegroup.scalingConfig.maxSize"), update("--scaling-config", { raw: scaling })];
    }
    case "add-in-zone": {
      const { zone, count } = change;
      const variable = (flag: string): string => flag.replace("-", "_");
      const words = [
        ...["--subnets", script.needed("SUBNET", `a subnet in ${zone}`, zone)],
        ...["--scaling-config", `minSize=${count},maxSize=${count},desiredSize=${count}`],
        ...(instanceType ? ["--instance-types", instanceType] : []),
        ...COPIED.flatMap(([flag]) => [`--${flag}`, { raw: `"$${variable(flag)}"` }]),
      ];
      const reads = COPIED.map(([flag, query]) => read(variable(flag), query));
      return [...reads, aws("create-nodegroup", `${pool.name}-${zone}`, ...words)];
    }
    case "remove-zone":
      return [aws("delete-nodegroup", `${pool.name}-${change.zone}`)];
    case "set-maximum":
      return [update("--scaling-config", `maxSize=${change.to}`)];
    case "add-labels":
      return [update("--labels", JSON.stringify({ addOrUpdateLabels: change.labels }))];
    case "remove-taints":
    case "add-taints": {
      const taints = change.taints.map(({ key, value, effect }) => ({
        key,
        value: value || undefined,
        effect: EFFECTS[effect],
      }));
      const list = change.verb === "add-taints" ? "addOrUpdateTaints" : "removeTaints";
      return [update("--taints", JSON.stringify({ [list]: taints }))];
    }
  }
}
