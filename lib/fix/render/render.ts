import { unique } from "@/lib/base/collections";
import { formatPath, nest } from "@/lib/base/json-tree";
import type { Cluster } from "@/lib/cluster/cluster";
import type { Fix } from "../fix";
import { uncapitalised } from "../phrases";
import type { FixPlan } from "../plan/plan";
import type { Step } from "../plan/steps";
import { nameOf } from "../plan/target";
import { commandOf, inlineCommandOf, reachesCluster } from "./commands";
import { fileText, yamlDiff, yamlOf } from "./files";
import { landmarksFor, namesCluster } from "./landmarks";

const NO_UIDS =
  "What podfit read has no UIDs by which to tell its cluster, so the command runs on whichever one kubectl points at. Check that first.";
const NO_UIDS_FOR_UNDO =
  "The undo cannot tell clusters apart, since the fix replaces the only object whose UID podfit knows.";
const NO_UNDO = "There is no command to undo this.";

function warningOf(steps: Step[]): string | undefined {
  const warnings = unique(steps.flatMap((step) => (step.warnings?.length ? step.warnings : (step.disrupts ?? []))));
  return warnings.map((warning, index) => (index === 0 ? warning : uncapitalised(warning))).join(", ") || undefined;
}

/** The command and its undo. Each runs only on the cluster that podfit read, or a note says that it cannot check. */
function commandsOf(
  cluster: Cluster,
  steps: Step[],
  undo: Step[],
): { command: string; undo?: string; notes: string[] } {
  const { access } = cluster;
  const needsGuard = !namesCluster(access) && reachesCluster(steps);
  const [forward, back] = needsGuard ? [landmarksFor(cluster, steps), landmarksFor(cluster, steps, steps)] : [];
  const gap = forward?.length === 0 ? NO_UIDS : undo.length > 0 && back?.length === 0 ? NO_UIDS_FOR_UNDO : undefined;
  return {
    command: commandOf(steps, access, forward),
    undo: commandOf(undo, access, back) || undefined,
    notes: gap ? [gap] : [],
  };
}

/** Writes a plan as bash, YAML and a diff. */
export function renderFix(plan: FixPlan, cluster: Cluster): Fix {
  const { steps, alternatives = [], notes, nodesAfter, newNodes, ...facts } = plan;
  const files = steps.flatMap((step) => fileText(step) ?? []);
  const sideEdits = steps.flatMap(({ sideEdit }) => sideEdit ?? []);
  const sidePaths = sideEdits.flatMap(({ object, path }) =>
    nameOf(object) === nameOf(facts.target) ? formatPath(path) : [],
  );
  const diffs = [
    ...files.map(({ diff = "" }) => diff),
    ...sideEdits.map(({ object, path, from, to }) => yamlDiff(nest(path, from), nest(path, to), `${object.name}.yaml`)),
  ];
  const others = [
    ...alternatives.map(({ label, language, action }) => ({
      label,
      language,
      text: language === "bash" ? commandsOf(cluster, [action], []).command : yamlOf(action),
    })),
    ...files.flatMap(({ terraform: text }) => (text ? { label: "Terraform", language: "hcl" as const, text } : [])),
  ];
  const undo = steps.toReversed().flatMap((step) => step.undo ?? []);
  const commands = commandsOf(cluster, steps, undo);
  const isFinal = commands.command && !commands.undo && facts.format !== "none";
  return {
    ...facts,
    ...commands,
    paths: unique([...facts.paths, ...sidePaths]),
    yaml: files.map(({ yaml }) => yaml).join("---\n"),
    diff: diffs.join("") || undefined,
    alternatives: others.length > 0 ? others : undefined,
    notes: unique([
      ...notes.map((note) =>
        typeof note === "string" ? note : `${note.text} \`${inlineCommandOf(note.command, cluster.access)}\``,
      ),
      ...[...steps, ...undo].flatMap((step) => step.notes ?? []),
      ...(isFinal ? [NO_UNDO] : []),
      ...commands.notes,
    ]),
    disrupts: unique(steps.flatMap(({ disrupts = [] }) => disrupts)),
    warning: warningOf(steps),
    undoWarning: warningOf(undo),
  };
}
