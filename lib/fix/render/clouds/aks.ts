import { unique } from "@/lib/base/collections";
import { formatTaint } from "@/lib/k8s/tolerations";
import { AKS_SPOT, aksCluster, type CloudPool, type PoolChange } from "../../plan/node-pool";
import type { Script } from "../script";
import { shellLine, type Word } from "../shell";
import { atLeast, editedList, labelWords, taintWord } from "./lists";

function isWindows({ labels }: CloudPool): boolean {
  return labels["kubernetes.io/os"] === "windows";
}

/** A pool's name has at most 12 characters, or 6 on Windows. */
function nameInZone(pool: CloudPool, zone: string): string {
  return `${pool.name.slice(0, isWindows(pool) ? 4 : 10)}z${zone.slice(-1)}`;
}

export function aksLines(script: Script, pool: CloudPool, change: PoolChange): string[] {
  const { resourceGroup, cluster } = aksCluster(pool.labels["kubernetes.azure.com/cluster"]);
  const where = shellLine(
    ...["--resource-group", resourceGroup ?? script.needed("RESOURCE_GROUP", "the resource group")],
    ...["--cluster-name", cluster ?? script.needed("CLUSTER", "the cluster name")],
  );
  const az = (verb: string, name: string, ...words: Word[]): string =>
    `az aks nodepool ${verb} ${where} ${shellLine("--name", name, ...words)}`;
  const read = (variable: string, query: string, format = "tsv"): string =>
    `${variable}=$(${az("show", pool.name, "--query", query, "-o", format)})`;
  const [readLabels, readTaints] = [read("labels", "nodeLabels || `{}`", "json"), read("taints", "nodeTaints")];
  // Labels hold none of JSON's punctuation, so without it each line is one `key=value` word.
  const labels = `echo "$labels" | tr -d '{}", \\r' | tr : =`;
  const taints = `echo "$taints" | tr -d '\\r'`;
  const limit = (maximum: Word): string =>
    az(
      "update",
      pool.name,
      "--update-cluster-autoscaler",
      "--min-count",
      { raw: '"$minimum"' },
      "--max-count",
      maximum,
    );
  switch (change.verb) {
    case "resize": {
      const scale = az("scale", pool.name, "--node-count", `${change.to}`);
      const raise = `${read("minimum", "minCount")} &&\n  ${limit({ raw: `"${atLeast("maximum", change.to)}"` })}`;
      const otherwise = change.to > change.from ? `\nelse\n  ${raise}` : "";
      return [read("maximum", "maxCount"), `if [ -z "$maximum" ]; then\n  ${scale}${otherwise}\nfi`];
    }
    case "add-in-zone": {
      const likeness = [
        ...(pool.instanceType ? ["--node-vm-size", pool.instanceType] : []),
        ...(isWindows(pool) ? ["--os-type", "Windows"] : []),
        ...(pool.labels[AKS_SPOT] === "spot" ? ["--priority", "Spot"] : []),
        ...["--os-sku", { raw: '"$system"' }],
        // AKS gives a spot pool its label and taint by itself.
        ...["--labels", { raw: `$(${labels} | grep -v ^kubernetes.azure.com/)` }],
        ...["--node-taints", editedList(taints, [`${AKS_SPOT}=spot:NoSchedule`], [])],
      ];
      const size = ["--node-count", `${change.count}`, "--zones", change.zone.slice(-1)];
      return [
        read("system", "osSku"),
        readLabels,
        readTaints,
        az("add", nameInZone(pool, change.zone), ...size, ...likeness),
      ];
    }
    case "remove-zone":
      return [az("delete", nameInZone(pool, change.zone))];
    case "set-maximum":
      return [read("minimum", "minCount"), limit(`${change.to}`)];
    case "add-labels":
      return [readLabels, az("update", pool.name, "--labels", { raw: `$(${labels})` }, ...labelWords(change.labels))];
    case "remove-taints":
    case "add-taints": {
      // AKS keeps a taint without a value as it was written, with or without `=`.
      const spellings = unique([...change.taints.map(formatTaint), ...change.taints.map(taintWord)]);
      const list =
        change.verb === "add-taints"
          ? editedList(taints, [], change.taints.map(taintWord))
          : editedList(taints, spellings, []);
      return [readTaints, az("update", pool.name, "--node-taints", list)];
    }
  }
}
