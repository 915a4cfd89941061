import { ensure } from "@/lib/base/collections";
import type { KubectlAccess } from "@/lib/cluster/cluster";
import type { NamedObject } from "../plan/target";
import { doubleQuoted, needsBash, shellLine, shellSteps, type Word } from "./shell";

const CONTEXT_FLAGS = { kubectl: "--context", helm: "--kube-context" };

/** Most verbs take `kind name`. These take bare names, or `kind/name`. */
const TAKES_NAMES = ["cordon", "uncordon", "rollback"];
const TAKES_SLASH = ["logs", "rollout restart"];

export function objectWords(verb: string, objects: NamedObject[]): Word[] {
  const [{ kind = "", resource = kind.toLowerCase(), namespace = "" } = {}] = objects;
  const names = objects.flatMap(({ name }) => name || []);
  const scope = namespace ? ["-n", namespace] : [];
  if (TAKES_SLASH.includes(verb)) return [...names.map((name) => `${resource}/${name}`), ...scope];
  return [!TAKES_NAMES.includes(verb) && resource, ...names, ...scope];
}

/**
 * What the lines of one command share: the cluster that they go to, and their variables. The command must mean the
 * same in bash, zsh and fish.
 */
export class Script {
  /** Whether any line reaches the cluster. */
  usesCluster = false;
  private readonly variables = new Map<string, string[]>();
  /** By variable, the word that stops a POSIX shell if it is unset. */
  private readonly needs = new Map<string, string>();

  constructor(private readonly access: KubectlAccess) {}

  /** Every call of a tool that reads the kubeconfig is made here, so that it reaches the cluster that podfit read. */
  call(tool: keyof typeof CONTEXT_FLAGS, verb: string, ...words: Word[]): string {
    this.usesCluster ||= !words.includes("--local");
    const { context, kubeconfig } = this.access;
    const access = [
      ...(kubeconfig ? ["--kubeconfig", kubeconfig] : []),
      ...(context ? [CONTEXT_FLAGS[tool], context] : []),
    ];
    return shellLine(tool, ...verb.split(" "), ...access, ...words);
  }

  kubectl(verb: string, object: NamedObject, ...words: Word[]): string {
    return this.call("kubectl", verb, ...objectWords(verb, [object]), ...words);
  }

  /** Prints a file's object with a patch applied, without asking the cluster. */
  patchLocally(file: Word, type: "strategic" | "merge", patch: unknown, output: "json" | "yaml"): string {
    const words = ["--local", "-f", file, "--type", type, "-p", JSON.stringify(patch), "-o", output];
    return this.call("kubectl", "patch", ...words);
  }

  /** A merged plan may need one variable for several things: `CHART`, then `CHART_2`. */
  variable(name: string, subject: string): string {
    const subjects = ensure(this.variables, name, (): string[] => []);
    const index = subjects.includes(subject) ? subjects.indexOf(subject) : subjects.push(subject) - 1;
    return index === 0 ? name : `${name}_${index + 1}`;
  }

  /** A word for something that the cluster cannot tell. Unset, it stops the command before its first step. */
  needed(name: string, hint: string, subject = ""): Word {
    const variable = this.variable(name, subject);
    this.needs.set(variable, `"\${${variable}:?Set ${variable} to ${hint.replace(/[^\w ,./:@-]/g, "")}}"`);
    return { raw: `"$${variable}"` };
  }

  /** Lines as one step, which any shell hands to bash. The user's variables go along even if they are not exported. */
  inBash(lines: string[]): string {
    const text = doubleQuoted(shellSteps(lines));
    const used = [...this.needs.keys()].filter((variable) => text.includes(`"$${variable}"`));
    const body = text.includes("\n") ? `\n${text}\n` : text;
    return [...used.map((variable) => `${variable}="$${variable}"`), shellLine("bash", "-c", body)].join(" ");
  }

  /** One action's lines, left as they are if every shell reads them alike. */
  portable(lines: string[]): string[] {
    return lines.some(needsBash) ? [this.inBash(lines)] : lines;
  }

  /** The step that checks the variables, if any is needed. */
  checks(): string[] {
    if (this.needs.size === 0) return [];
    const assignments = [...this.needs.keys()].map((name) => `${name}="$${name}"`);
    return [`${assignments.join(" ")} sh -c ': ${[...this.needs.values()].join(" ")}'`];
  }
}
