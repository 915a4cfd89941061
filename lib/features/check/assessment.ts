import type { Cluster } from "@/lib/cluster/cluster";
import type { Wanted } from "@/lib/cluster/wanted";
import { isKind, kindKey, namespaceOf } from "@/lib/k8s/kinds";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { ReportEntry } from "@/lib/report/entry";
import type { CheckColumn } from "./columns";
import { valuesFixes } from "./helm/values-fixes";
import { applyRunnable, applySupporting } from "./manifests/apply";
import { customProblems } from "./manifests/custom-problems";
import type { Position } from "./manifests/documents";
import { correctableClass, type FileFix, fileFixes } from "./manifests/file-fixes";
import type { Input, Item, Runnable } from "./manifests/input";
import { placementOrder } from "./manifests/order";
import { operandEntry } from "./operands";
import { type Detail, outcomeOf } from "./outcome";
import type { Refusal } from "./validation/field";
import { type References, referencesOf } from "./validation/references";
import { refusalsOf } from "./validation/validate";
import { describeClassTypo, describeSkipped, refusalFor } from "./words";

export interface Problem extends Position {
  message: string;
}

export interface CheckEntry extends ReportEntry {
  source: Position;
  /** What the API server would refuse, or drop without a word. Any one makes the verdict `blocked`. */
  problems: Problem[];
  /** The summary without the problems: what the manifest does as it stands. */
  outcome?: string;
  /** What admission adds, who is evicted, and what else to know. */
  notes: string[];
  orderDependent: boolean;
  fixes: FileFix[];
  columns?: CheckColumn[];
}

export interface Assessment {
  /** In the order of the input. */
  entries: CheckEntry[];
  /** Kinds in the input that were not judged, once for each object. */
  skipped: string[];
  warnings: string[];
}

export interface AssessOptions extends Detail {
  /** Whether to search for fixes for the entry that starts at this line. */
  wantsFixes(source: Position): boolean;
}

const ORDER_NOTE = "This result depends on the order in which the scheduler takes the pods.";

export function definitionsWanted({ custom }: Input): Wanted[] {
  return custom.map(({ object: { apiVersion, kind } }) => ({ type: "definition", apiVersion, kind }));
}

function located({ manifest }: Item, found: Refusal[]): Problem[] {
  return found.map(({ path, message }) => ({ ...manifest.locate(path), message }));
}

function previousOf(cluster: Cluster, { object }: Item): KubeObject | undefined {
  return cluster.get(kindKey(object), object.metadata.name, object.metadata.namespace);
}

function refusalsIn(cluster: Cluster, item: Item): Refusal[] {
  return refusalsOf(item.manifest.raw, { cluster, previous: previousOf(cluster, item) });
}

/** What had to be found out before the rest of the input was applied. */
interface Standing {
  dependsOnOthers: boolean;
  references: References;
  newClaims: Item[];
  input: Input;
}

function tell(problems: Problem[]): string {
  return problems.map(({ line, message }) => `Line ${line}: ${message}`).join(" ");
}

function assessRunnable(
  cluster: Cluster,
  item: Item<Runnable>,
  { dependsOnOthers, references, newClaims, input }: Standing,
  { wantsFixes, ...detail }: AssessOptions,
): CheckEntry {
  const source = item.manifest.locate([]);
  const problems = located(item, [...refusalsIn(cluster, item), ...references.refusals]);
  const { entry: judged, columns, ...played } = outcomeOf(cluster, item.object, detail);
  const typo = judged.verdict === "blocked" ? correctableClass(cluster, item, newClaims) : undefined;
  const entry: ReportEntry = typo ? { ...judged, summary: describeClassTypo(typo), actor: "workload-team" } : judged;
  const notes = [...played.notes, ...references.notes];
  const orderDependent = played.orderDependent || dependsOnOthers;
  // A field in the wrong place is usually the whole cause, and a fix would only write it again.
  const fixes =
    (entry.verdict === "blocked" || entry.policyBreach) && problems.length === 0 && wantsFixes(source)
      ? [...valuesFixes(cluster, input, item), ...fileFixes(cluster, item, newClaims)]
      : [];
  const outcome = orderDependent ? `${entry.summary} ${ORDER_NOTE}` : entry.summary;
  const summary = problems.length > 0 ? `${tell(problems)} Judged without that: ${outcome}` : outcome;
  const refused = problems.length > 0 && ({ verdict: "blocked", cause: "refused", actor: "workload-team" } as const);
  return { ...entry, ...refused, summary, outcome, source, problems, notes, orderDependent, fixes, columns };
}

function refusedResource(item: Item, refusals: Refusal[]): CheckEntry {
  const problems = located(item, refusals);
  const { object, manifest } = item;
  const identity = { kind: object.kind, namespace: namespaceOf(object), name: object.metadata.name };
  const standing = { verdict: "blocked", state: "proposed", cause: "refused", actor: "workload-team" } as const;
  const rest = { pools: [], fixes: [], notes: [], orderDependent: false };
  return { ...identity, ...standing, ...rest, summary: tell(problems), source: manifest.locate([]), problems };
}

/** Applies the whole input as a hypothesis: each workload is judged with those before it in place. */
export function assess(cluster: Cluster, input: Input, options: AssessOptions): Assessment {
  const byItem = new Map<Item, CheckEntry>();
  for (const item of input.supporting) {
    const refusals = refusalsIn(cluster, item);
    if (refusals.length > 0) byItem.set(item, refusedResource(item, refusals));
  }
  const references = new Map(input.runnables.map((item) => [item, referencesOf(cluster, input, item.object)]));
  const newClaims = input.supporting.filter(
    (item) => isKind(item.object, "PersistentVolumeClaim") && !previousOf(cluster, item),
  );

  return cluster.suppose((cluster) => {
    applySupporting(cluster, input.supporting);
    const { items, dependent } = placementOrder(cluster, input.runnables);
    for (const item of items) {
      const standing = {
        dependsOnOthers: dependent.has(item),
        references: references.get(item) as References,
        newClaims,
        input,
      };
      byItem.set(item, assessRunnable(cluster, item, standing, options));
      if (item !== items.at(-1) || input.custom.length > 0) applyRunnable(cluster, item.object);
    }

    const [sound, unread]: [string[], string[]] = [[], []];
    for (const item of input.custom) {
      const problems = customProblems(cluster, item.object)?.map(refusalFor);
      const entry = problems?.length
        ? refusedResource(item, problems)
        : operandEntry(cluster, item, { nodes: options.nodes, fixes: options.wantsFixes(item.manifest.locate([])) });
      if (entry) byItem.set(item, entry);
      else (problems ? sound : unread).push(item.object.kind);
    }
    const skips: [kinds: string[], why: string][] = [
      [input.skippedKinds, "Skipped, as they make no pods"],
      [sound, "Their placement fields match their CRDs, but only their operators know what pods they make"],
      [unread, "Skipped, as their CRDs are neither in the cluster's data nor in the input"],
    ];
    return {
      entries: [...input.runnables, ...input.supporting, ...input.custom].flatMap((item) => byItem.get(item) ?? []),
      skipped: skips.flatMap(([kinds]) => kinds),
      warnings: skips.flatMap(([kinds, why]) => (kinds.length > 0 ? `${why}: ${describeSkipped(kinds)}.` : [])),
    };
  });
}
