import { groupBy, unique } from "@/lib/base/collections";
import { listed } from "@/lib/base/english";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Gap, GapCause } from "@/lib/cluster/coverage";
import { apiGroup, BUILT_IN_KINDS, isBuiltInKind, type KindKey, kindKey } from "@/lib/k8s/kinds";
import { QUEUE_KINDS } from "@/lib/k8s/queues";
import { RELEASE_DIGEST } from "@/lib/k8s/readers/helm-release";
import { NODE_GROUP_KINDS } from "@/lib/k8s/readers/node-groups";
import { AUTOSCALER_STATUS } from "@/lib/k8s/readers/records";
import type { Pod } from "@/lib/k8s/types/pod";
import { printYaml } from "@/lib/k8s/yaml";
import { NEEDS } from "./needed-kinds";

interface Resource {
  group: string;
  plural: string;
  isListed: boolean;
}

const MOST_NAMESPACES = 6;

const inWords = (names: readonly string[]): string => listed(names, "and", names.length);

/** Every release serves these. One kind that a server lacks would make kubectl print nothing at all. */
const EVERYTHING = Object.entries(BUILT_IN_KINDS)
  .filter(([kind, { apiVersion }]) => kind !== "ConfigMap" && apiGroup(apiVersion) !== "resource.k8s.io")
  .map(([, { plural }]) => plural);

export const SAVE_EVERYTHING = `Save the whole cluster with \`podfit snapshot -o cluster.json\`, or with \`kubectl get ${EVERYTHING.join()} -A -o json > cluster.json\`.`;

function resourceOf({ kind, detail }: Gap): Resource {
  const type = isBuiltInKind(kind)
    ? BUILT_IN_KINDS[kind]
    : [...NODE_GROUP_KINDS, ...QUEUE_KINDS].find((each) => kindKey(each) === kind);
  if (type) return { group: apiGroup(type.apiVersion), plural: type.plural, isListed: true };
  const [plural = "", ...group] = (detail ?? kind).split(".");
  return { group: group.join("."), plural, isListed: false };
}

function plurals(gaps: Gap[]): string[] {
  return unique(gaps.map((gap) => resourceOf(gap).plural));
}

function namespacesRead(cluster: Cluster, kind: KindKey): readonly string[] {
  const coverage = cluster.coverage(kind);
  return (coverage !== "all" && coverage?.namespaces) || [];
}

function describeGaps(cluster: Cluster, gaps: [Gap, ...Gap[]]): string {
  const [{ cause, kind, detail }] = gaps;
  const what = inWords(plurals(gaps));
  const read = namespacesRead(cluster, kind);
  const where = read.length > MOST_NAMESPACES ? `${read.length} namespaces` : inWords(read);
  const sentences: Record<GapCause, string> = {
    forbidden: `You may not list ${what}${where && ` outside ${where}`}`,
    absent: `The files hold no ${what}`,
    partial: where ? `The files hold ${what} for ${where} only` : `The files may hold only some ${what}`,
    arriving: `The list of ${what} has not arrived yet`,
    failed: `Reading ${what} failed (${detail})`,
  };
  return sentences[cause];
}

/** Only the gaps that bear on these pods, with the needs that they leave unmet. */
function gapsThatMatter(cluster: Cluster, pods: Pod[]): { gaps: Gap[]; consequence: string }[] {
  const matters = ({ kind }: Gap): boolean =>
    kind === "Pod" || pods.length === 0 || pods.some(({ metadata }) => cluster.gap(kind, metadata.namespace));
  return NEEDS.flatMap(({ kinds, consequence, arises }) => {
    const gaps = kinds.flatMap((kind) => cluster.gap(kind) ?? []).filter(matters);
    return gaps.length > 0 && arises(pods, cluster) ? { gaps, consequence } : [];
  });
}

function fetchAdvice(gaps: Gap[]): string[] {
  const missing = gaps.filter(({ cause }) => cause === "absent" || cause === "partial");
  if (missing.length === 0) return [];
  // Pods that are saved later would not match the rest of the files.
  if (missing.some(({ kind }) => kind === "Pod")) return [SAVE_EVERYTHING];
  return [
    `Fetch what is missing with \`kubectl get ${plurals(missing).join()} -A -o json > more.json\`, and add that file. kubectl leaves no trace of a kind that has no objects; \`podfit snapshot -o cluster.json\` saves everything, and records that too.`,
  ];
}

/** Gaps that no verdict rests on, but that the user should know of, since they come from a refusal or a fault. */
function otherWarnings(cluster: Cluster, told: Gap[]): string[] {
  const rest = cluster.gaps().filter(({ kind }) => !told.some((gap) => gap.kind === kind));
  const refused = rest.filter(({ cause, kind }) => cause === "forbidden" && namespacesRead(cluster, kind).length === 0);
  const owners = refused.filter((gap) => !resourceOf(gap).isListed);
  const kinds = refused.filter((gap) => resourceOf(gap).isListed && gap.kind !== "ConfigMap");
  const failed = rest.filter(({ cause }) => cause === "failed");
  const arriving = rest.filter(({ cause }) => cause === "arriving");
  const sentences: [Gap[], (what: string) => string][] = [
    [kinds, (what) => `You may not list ${what}, so any answer that needs them is unknown.`],
    [owners, (what) => `You may not read ${what}, so a fix may not be written for the outermost owner.`],
    [arriving, (what) => `The list of ${what} has not arrived yet, so any answer that needs them is unknown.`],
    [failed, (what) => `Reading ${what} failed, so any answer that needs them is unknown.`],
  ];
  return sentences.flatMap(([gaps, say]) => (gaps.length > 0 ? say(inWords(plurals(gaps))) : []));
}

/** What could not be read, what that leaves unknown, and how to get it. `judged` are pods asked about, beside the Pending. */
export function coverageWarnings(cluster: Cluster, judged: readonly Pod[] = []): string[] {
  const unmet = gapsThatMatter(cluster, [...cluster.pendingPods(), ...judged]);
  const told = unmet.flatMap(({ gaps }) => gaps);
  const sentences = unmet.flatMap(({ gaps, consequence }) => {
    const alike = groupBy(gaps, ({ cause, kind }) => `${cause} ${namespacesRead(cluster, kind)}`);
    return [...alike.values()].map((group) => {
      const [{ cause, detail }] = group as [Gap];
      const sign = cause === "partial" && detail ? ` podfit suspects this because ${detail}.` : "";
      return `${describeGaps(cluster, group as [Gap])}, so ${consequence}.${sign}`;
    });
  });
  return [...sentences, ...otherWarnings(cluster, told), ...fetchAdvice(told)];
}

function rulesFor(gaps: Gap[]): object[] {
  const resources = gaps.filter(({ kind }) => kind !== "ConfigMap").map(resourceOf);
  const rules: object[] = [...groupBy(resources, ({ group, isListed }) => `${group} ${isListed}`).values()].map(
    (same) => ({
      apiGroups: unique(same.map(({ group }) => group)),
      resources: same.map(({ plural }) => plural).sort(),
      verbs: same[0]?.isListed ? ["list", "watch"] : ["get"],
    }),
  );
  if (resources.length === gaps.length) return rules;
  const status = { resources: ["configmaps"], resourceNames: [AUTOSCALER_STATUS.name] };
  return [...rules, { apiGroups: [""], ...status, verbs: ["list", "watch"] }];
}

/** The smallest ClusterRole that would let podfit read what it was refused, as YAML. It never includes Secrets. */
export function missingRole(cluster: Cluster): string | undefined {
  const refused = cluster.gaps().filter(({ cause, kind }) => cause === "forbidden" && kind !== RELEASE_DIGEST);
  if (refused.length === 0) return undefined;
  const role = {
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind: "ClusterRole",
    metadata: { name: "podfit-reader" },
    rules: rulesFor(refused),
  };
  return `# Bind it with: kubectl create clusterrolebinding podfit-reader --clusterrole=podfit-reader --user=NAME\n${printYaml(role)}`;
}
