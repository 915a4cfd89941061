import { type Path, valueAt } from "@/lib/base/json-tree";
import type { KubectlAccess } from "@/lib/cluster/cluster";
import { type JsonPatch, jsonPointer } from "@/lib/k8s/patch";
import { workloadPatch } from "../plan/placement";
import { editedResource, resourcePatch } from "../plan/resource-patch";
import type { Action, ActionOf, ResourceEdit } from "../plan/steps";
import { type NamedObject, nameOf } from "../plan/target";
import { poolLines } from "./clouds/pool-lines";
import { kustomizeEntry, yamlOf } from "./files";
import { type Landmark, WRONG_CLUSTER } from "./landmarks";
import { objectWords, Script } from "./script";
import { piped, shellLine, shellQuote, shellSteps } from "./shell";
import { compareRenders, valuesLines } from "./values";

function patchLine(script: Script, object: NamedObject, type: string, patch: unknown): string {
  return script.kubectl("patch", object, "--type", type, "-p", JSON.stringify(patch));
}

/** Removes a field only if it still has this value. */
function removal(at: Path, value: unknown): JsonPatch {
  const path = jsonPointer(at);
  return [
    { op: "test", path, value },
    { op: "remove", path },
  ];
}

function resourceLines(script: Script, edit: ResourceEdit): string[] {
  const patch = resourcePatch(edit);
  // podfit does not keep all of an object, so a parent goes only if it holds just what is expected.
  const prunings = (edit.prune ?? []).map((at) => {
    const prune = patchLine(script, edit.object, "json", removal(at, valueAt(editedResource(edit), at)));
    return script.inBash([`${prune} 2>/dev/null || true`]);
  });
  return [patchLine(script, edit.object, Array.isArray(patch) ? "json" : "merge", patch), ...prunings];
}

function kustomizeLines(script: Script, { object, edits, list, remove }: ActionOf<"kustomize">): string[] {
  const entries = edits.map(kustomizeEntry);
  if (list) {
    const present = valueAt(list.before, list.path);
    const end = Array.isArray(present) ? present.length : 0;
    const fields = entries.map((value, index) => ({ path: [...list.path, end + index], value }));
    if (!remove) return resourceLines(script, { type: "resource", object, before: list.before, fields });
    const added = present ? fields.toReversed() : [{ path: list.path, value: entries }];
    const removals = added.flatMap(({ path, value }) => removal(path, value));
    return [patchLine(script, object, "json", removals)];
  }
  const hint = `the folder whose kustomization builds ${object.kind} ${object.name}`;
  const folder = script.needed("KUSTOMIZATION", hint, nameOf(object));
  const changes = entries.map(({ target: { kind, name, namespace }, patch }) => {
    const selector = ["--kind", kind, "--name", name, ...(namespace ? ["--namespace", namespace] : [])];
    return shellLine("kustomize", "edit", remove ? "remove" : "add", "patch", ...selector, "--patch", patch);
  });
  return [
    `${shellLine("pushd", folder)} >/dev/null`,
    ...changes,
    "popd >/dev/null",
    script.call("kubectl", "apply", "-k", folder),
  ];
}

function generationLine(script: Script, action: ActionOf<"note-generation" | "await-generation">): string {
  const { object } = action;
  const present = `$(${script.kubectl("get", object, "-o", "jsonpath={.metadata.generation}")})`;
  const noted = (): string => script.variable("generation", nameOf(object));
  if (action.type === "note-generation") return `export ${noted()}="${present}"`;
  const [value, timeout] = action.generation === "present" ? [present, "60s"] : [`$((${noted()} + 1))`, "20s"];
  // A CronJob's controller reports no generation, and none is needed: kubectl reads the template itself.
  const field = object.kind === "CronJob" ? ".metadata.generation" : ".status.observedGeneration";
  return script.kubectl("wait", object, `--timeout=${timeout}`, { raw: `--for="jsonpath={${field}}=${value}"` });
}

function cronJobLines(script: Script, { object, job: name, exclusive }: ActionOf<"run-cron-job">): string[] {
  const job = { kind: "Job", namespace: object.namespace, name };
  const create = script.kubectl("create", job, `--from=cronjob/${object.name}`);
  if (!exclusive) return [create];
  const status = { status: { active: [{ apiVersion: "batch/v1", ...job, uid: "{{.metadata.uid}}" }] } };
  const read = script.kubectl("get", job, "-o", `go-template=${JSON.stringify(status)}`);
  const mark = script.kubectl("patch", object, "--subresource=status", "--type=merge", "--patch-file=/dev/stdin");
  const active = script.kubectl("get", object, "-o", "jsonpath={.status.active}");
  return [`active=$(${active})`, `if [ -z "$active" ]; then\n  ${create} &&\n  { ${read} | ${mark} || true; }\nfi`];
}

function linesOf(script: Script, action: Action): string[] {
  switch (action.type) {
    case "call":
      return [script.call(action.tool, action.verb, ...objectWords(action.verb, action.objects), ...action.args)];
    case "patch":
      return [patchLine(script, action.object, action.patchType, action.patch)];
    case "workload":
      return [patchLine(script, action.object, "strategic", workloadPatch(action.object.kind, action.change))];
    case "resource":
      return resourceLines(script, action);
    case "run-cron-job":
      return cronJobLines(script, action);
    case "recreate": {
      const patched = script.patchLocally({ raw: '"$backup"' }, "strategic", action.patch, "json");
      const replace = script.call("kubectl", "replace", "--force", "-f", "-");
      return [
        'export backup="$(mktemp)"',
        `${script.kubectl("get", action.object, "-o", "json")} > "$backup"`,
        `${patched} | ${replace}`,
      ];
    }
    case "copy": {
      const patched = script.patchLocally("-", "strategic", action.patch, "json");
      return [
        `${script.kubectl("get", action.object, "-o", "json")} | ${patched} | ${script.call("kubectl", "create", "-f", "-")}`,
      ];
    }
    case "apply":
      return [piped(yamlOf(action), script.call("kubectl", "apply", "-f", "-"))];
    case "kustomize":
      return kustomizeLines(script, action);
    case "in-source":
      return [];
    case "node-pool":
      return poolLines(script, action.pool, action.change);
    case "compare-renders":
      return [compareRenders(script, action)];
    case "note-generation":
    case "await-generation":
      return [generationLine(script, action)];
    case "sleep":
      return [`sleep ${action.seconds}`];
    case "try": {
      const otherwise = action.otherwise ? shellSteps(linesOf(script, action.otherwise)) : "true";
      return [script.inBash([`${shellSteps(linesOf(script, action.action))} || ${otherwise}`])];
    }
    default:
      return valuesLines(script, action);
  }
}

/** Stops unless the cluster has one of these objects with its UID. It must be the first step, because of its `||`. */
function guardLine(script: Script, landmarks: Landmark[]): string {
  const names = landmarks.map(({ kind, name }) => `${kind.toLowerCase()}/${name}`);
  const namespace = landmarks.find((each) => each.namespace)?.namespace;
  const scope = namespace ? ["-n", namespace] : [];
  const read = script.call(
    "kubectl",
    "get",
    ...names,
    ...scope,
    "--ignore-not-found",
    "-o",
    "jsonpath={..metadata.uid}",
  );
  const match = shellLine("grep", "-q", ...landmarks.flatMap(({ uid }) => ["-e", uid]));
  return `${read} | ${match} || ! echo ${shellQuote(WRONG_CLUSTER)} >&2`;
}

export function reachesCluster(actions: Action[]): boolean {
  const script = new Script({});
  for (const action of actions) linesOf(script, action);
  return script.usesCluster;
}

/** These actions in bash. Each runs only if the one before it succeeded, and none unless the landmarks are found. */
export function commandOf(actions: Action[], access: KubectlAccess, landmarks: Landmark[] = []): string {
  const script = new Script(access);
  const lines = actions.flatMap((action) => script.portable(linesOf(script, action)));
  const guard = script.usesCluster && landmarks.length > 0 ? [guardLine(script, landmarks)] : [];
  return shellSteps([...guard, ...script.checks(), ...lines]);
}

/** One action that only looks, on one line. */
export function inlineCommandOf(action: Action, access: KubectlAccess): string {
  const script = new Script(access);
  const lines = script.portable(linesOf(script, action));
  return [...script.checks(), ...lines].join(" && ");
}
