import { formatPath, type Path } from "@/lib/base/json-tree";
import { flatten } from "@/lib/base/prose";
import { printYaml } from "@/lib/k8s/yaml";
import type { Retry } from "../chart/upgrade";
import { type FieldEdit, removesKeys, valuesFile, withRemovals } from "../plan/fields";
import { isInList } from "../plan/resource-patch";
import type { ActionOf, ChartSource } from "../plan/steps";
import type { FixTarget } from "../plan/target";
import type { Script } from "./script";
import { outputOf, piped, type Word } from "./shell";

const UNFINISHED = "status in (pending-install,pending-upgrade,pending-rollback)";

function installedVersion(script: Script, { release, namespace }: ChartSource): string {
  return `${script.call("helm", "get metadata", release, "-n", namespace)} | sed -n 's/^VERSION: //p'`;
}

/** An upgrade without the version would take the newest. `installed` is the word for one that podfit does not know. */
export function chartWords(script: Script, source: ChartSource, installed?: Word): Word[] {
  const { release, namespace, version, example } = source;
  const chart = script.needed(
    "CHART",
    `the chart that release ${release} came from, such as ${example}`,
    `${namespace}/${release}`,
  );
  if (version) return [chart, "--version", version];
  return namespace ? [chart, "--version", installed ?? outputOf(installedVersion(script, source))] : [chart];
}

function outsideLists(fields: FieldEdit[]): FieldEdit[] {
  return fields.filter((field) => !isInList(field));
}

function plainValues(fields: FieldEdit[]): string {
  return printYaml(valuesFile(outsideLists(fields)));
}

/** A values file. It cannot hold a part of a list, so comments say what to add to the user's own. */
export function valuesYaml(fields: FieldEdit[]): string {
  const comments = fields.filter(isInList).map(({ path, value }) => {
    const lines = printYaml({ [flatten(formatPath(path))]: value });
    return `In your own list, set:\n${lines}`.replace(/^(?=.)/gm, "# ");
  });
  return (outsideLists(fields).length > 0 ? plainValues(fields) : "") + comments.join("");
}

function settingKey(path: Path): string {
  return formatPath(path.map((step) => (typeof step === "number" ? step : step.replace(/[\\.,=[]/g, "\\$&"))));
}

/** Helm refuses to start while a revision is pending, and may fail on a hook that is still there. */
function clearing(script: Script, release: FixTarget, { stuck, status }: Retry): string[] {
  const pending = ["-l", `owner=helm,name=${release.name},${UNFINISHED}`];
  return [
    ...(status === "failed" ? [] : [script.call("kubectl", "delete", "secret", "-n", release.namespace, ...pending)]),
    ...stuck.map((hook) => script.kubectl("delete", hook, "--ignore-not-found")),
  ];
}

export function upgradeLines(
  script: Script,
  { object, fields, chart: source, options = {} }: ActionOf<"helm-upgrade">,
): string[] {
  const { chart, valueFiles = [], installs, changesChart, retry } = options;
  const settings = fields
    .filter(isInList)
    .flatMap(({ path, value, feeds }) => [
      "--set-json",
      `${settingKey(path)}=${JSON.stringify(withRemovals(feeds?.was, value))}`,
    ]);
  // `--reuse-values` takes the values of the last revision that was deployed, which a retry must not go back to.
  const readsValues = retry !== undefined || (settings.length > 0 && !installs);
  const readsVersion = !chart && !source.version;
  const reuse = changesChart || removesKeys(outsideLists(fields)) ? "--reset-then-reuse-values" : "--reuse-values";
  const upgrade = script.call(
    "helm",
    retry?.of === "install" ? "install" : "upgrade",
    object.name,
    ...(chart
      ? [chart.reference, chart.version && "--version", chart.version]
      : chartWords(script, source, { raw: '"$version"' })),
    "-n",
    object.namespace,
    retry ? (retry.of === "install" ? "--replace" : "--install") : reuse,
    ...(installs ? ["--install", "--create-namespace"] : []),
    ...(readsValues ? ["-f", { raw: `<(printf '%s' "$values")` }] : []),
    ...[...valueFiles, "-"].flatMap((file) => ["-f", file]),
    ...settings,
  );
  return [
    ...(readsValues
      ? [`values=$(${script.call("helm", "get values", object.name, "-n", object.namespace, "-o", "json")})`]
      : []),
    ...(readsVersion ? [`version=$(${installedVersion(script, source)})`, 'test -n "$version"'] : []),
    ...(retry ? clearing(script, object, retry) : []),
    piped(plainValues(fields), upgrade),
  ];
}
