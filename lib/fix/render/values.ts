import { formatPath } from "@/lib/base/json-tree";
import { jsonPointer } from "@/lib/k8s/patch";
import { type FieldEdit, valuesFile } from "../plan/fields";
import { settingsFor } from "../plan/settings";
import type { ActionOf, ValuesEdit } from "../plan/steps";
import { yamlOf } from "./files";
import { chartWords, upgradeLines } from "./helm";
import type { Script } from "./script";
import { piped, shellLine, shellQuote } from "./shell";

export function compareRenders(script: Script, { chart, fields }: ActionOf<"compare-renders">): string {
  const render = shellLine("helm", "template", chart.release, ...chartWords(script, chart));
  return `diff <(${render}) <(${render} -f <(echo ${shellQuote(JSON.stringify(valuesFile(fields)))}))`;
}

/** Leaves in `$merged`, indented, the YAML that `read` prints with the fields merged in. kubectl does that offline. */
function mergeIntoText(script: Script, read: string, fields: FieldEdit[]): string[] {
  const wrap = `printf 'apiVersion: v1\\nkind: Values\\nmetadata: {name: values}\\nspec:\\n'`;
  const merge = script.patchLocally("-", "merge", { spec: valuesFile(fields) }, "yaml");
  return [
    `present=$(${read})`,
    `merged=$({ ${wrap}; printf '%s\\n' "$present" | sed '/^---/d; s/^/  /'; } |\n  ${merge} |\n  sed '1,/^spec:/d; s/^/  /')`,
    `[ -n "$merged" ]`,
  ];
}

export function valuesLines(script: Script, edit: ValuesEdit): string[] {
  const { object, fields } = edit;
  switch (edit.type) {
    case "helm-upgrade":
      return upgradeLines(script, edit);
    case "values-file":
      return [];
    case "new-chart-config":
      // `create` fails where `apply` would replace a HelmChartConfig that podfit did not see.
      return [piped(yamlOf(edit), script.call("kubectl", "create", "-f", "-"))];
    case "values-text": {
      const read = script.kubectl("get", object, "-o", `jsonpath={.${formatPath(edit.field)}}`);
      const operation = shellQuote(`- op: add\\n  path: ${jsonPointer(edit.field)}\\n  value: |\\n%s\\n`);
      const patch = script.kubectl("patch", object, "--type", "json", "--patch-file", "/dev/stdin");
      return [...mergeIntoText(script, read, fields), `printf -- ${operation} "$merged" | ${patch}`];
    }
    case "eks-addon": {
      const cluster = edit.cluster ?? script.needed("CLUSTER", "the name of the EKS cluster");
      const addon = shellLine("--cluster-name", cluster, "--addon-name", object.name);
      const read = `aws eks describe-addon ${addon} --query ${shellQuote('addon.configurationValues || `""`')} --output text`;
      return [...mergeIntoText(script, read, fields), `aws eks update-addon ${addon} --configuration-values "$merged"`];
    }
    case "aks-extension": {
      const group = edit.resourceGroup ?? script.needed("RESOURCE_GROUP", "the resource group of the cluster");
      const cluster = edit.cluster ?? script.needed("CLUSTER", "the name of the cluster in Azure");
      const type = edit.isArc ? "connectedClusters" : "managedClusters";
      const extension = shellLine("-g", group, "-c", cluster, "-t", type, "-n", object.name);
      const settings = shellLine(...settingsFor(fields).map(([key, value]) => `${key}=${value}`));
      return [`az k8s-extension update ${extension} --configuration-settings ${settings}`];
    }
  }
}
