import type { CloudPool, PoolChange } from "../../plan/node-pool";
import type { Script } from "../script";
import { shellLine, shellQuote, type Word } from "../shell";
import { editedList, labelWords, taintWord } from "./lists";

/** From the API's `key:value:NO_SCHEDULE` to the flag's `key=value:NoSchedule`. */
const AS_FLAG =
  "/^:*$/d; s/:/=/; s/:PREFER_NO_SCHEDULE$/:PreferNoSchedule/; s/:NO_SCHEDULE$/:NoSchedule/; s/:NO_EXECUTE$/:NoExecute/";

export function gkeLines(script: Script, pool: CloudPool, change: PoolChange): string[] {
  const cluster = shellLine(
    script.needed("CLUSTER", "the cluster name"),
    "--location",
    script.needed("LOCATION", "the region or zone of the cluster"),
  );
  const gcloud = (verb: string, ...words: Word[]): string =>
    `gcloud container node-pools ${verb} ${shellQuote(pool.name)} --cluster ${cluster} ${shellLine(...words)}`;
  const read = (variable: string, format: string, ...words: Word[]): string =>
    `${variable}=$(${gcloud("describe", ...words, "--format", format)})`;
  switch (change.verb) {
    case "resize":
      return [
        `gcloud container clusters resize ${cluster} --node-pool ${shellQuote(pool.name)} --num-nodes ${change.to}`,
      ];
    case "add-in-zone":
    case "remove-zone": {
      const [removed, added] = change.verb === "remove-zone" ? [[change.zone], []] : [[], [change.zone]];
      const zones = editedList(`echo "$zones" | tr ';' '\\n'`, removed, added);
      return [read("zones", "value(locations)"), gcloud("update", "--node-locations", zones)];
    }
    case "set-maximum": {
      // A pool has limits for each zone or for all zones together, and refuses a mix of the two.
      const raise = (...words: Word[]): string => gcloud("update", "--enable-autoscaling", ...words);
      const step = change.to - change.from;
      const total = raise("--total-max-nodes", { raw: `"$((total ${step < 0 ? "-" : "+"} ${Math.abs(step)}))"` });
      return [
        read("total", "value(autoscaling.totalMaxNodeCount)"),
        `if [ -n "$total" ]; then\n  ${total}\nelse\n  ${raise("--max-nodes", `${change.to}`)}\nfi`,
      ];
    }
    case "add-labels": {
      const labels = editedList(`echo "$labels" | tr ';' '\\n'`, [], labelWords(change.labels));
      return [read("labels", "value(config.labels)"), gcloud("update", "--node-labels", labels)];
    }
    case "remove-taints":
    case "add-taints": {
      const words = change.taints.map(taintWord);
      const [removed, added] = change.verb === "remove-taints" ? [words, []] : [[], words];
      const taints = editedList(`echo "$taints" | sed ${shellQuote(AS_FLAG)}`, removed, added);
      const format = "value[separator=:](config.taints.key,config.taints.value,config.taints.effect)";
      return [read("taints", format, "--flatten", "config.taints[]"), gcloud("update", "--node-taints", taints)];
    }
  }
}
