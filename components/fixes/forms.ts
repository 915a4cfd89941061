import type { Fix } from "@/lib/fix/fix";

/** One way to take a fix away: something to run, to put in a file, or to send. */
export interface FixForm {
  label: string;
  /** Says what to do with the text. */
  caption: string;
  language: "shell" | "yaml" | "diff" | "text";
  text: string;
  /** What using it disrupts, in a few words. */
  warning?: string;
}

const LANGUAGES = { hcl: "text", yaml: "yaml", bash: "shell" } as const;

function placeOf({ format, target }: Fix): string {
  if (format === "helm-values") return `the Helm values of ${target.name}`;
  if (format === "aks-extension") return `the settings of extension ${target.name}`;
  return format === "kustomize" ? "the kustomization" : `${target.kind} ${target.name}`;
}

/** The forms that a fix has. The first is the one to offer. */
export function formsOf(fix: Fix): FixForm[] {
  const { command, yaml, diff = "", undo = "", request = "", alternatives = [], warning, undoWarning } = fix;
  const run: FixForm = { label: "Command", caption: "Run in bash", language: "shell", text: command, warning };
  const send: FixForm = { label: "Request", caption: "Send to whoever must act", language: "text", text: request };
  // Where no edit helps, the command is read-only.
  const isAdvice = fix.format === "none";
  const forms: FixForm[] = [
    ...(isAdvice ? [send, run] : [run]),
    { label: "YAML", caption: `For ${placeOf(fix)}`, language: "yaml", text: yaml },
    { label: "Diff", caption: `The change to ${placeOf(fix)}`, language: "diff", text: diff },
    ...alternatives.map(({ label, language, text }) => ({
      label,
      caption: `The same edit: ${label}`,
      language: LANGUAGES[language],
      text,
      warning: language === "bash" ? warning : undefined,
    })),
    ...(isAdvice ? [] : [send]),
    { label: "Undo", caption: "Run to undo it", language: "shell", text: undo, warning: undoWarning },
  ];
  return forms.filter(({ text }) => text !== "");
}

/** File names and line numbers say nothing on screen. */
export function withoutDiffHeader(diff: string): string {
  return diff.replace(/^--- .*\n\+\+\+ .*\n@@.*\n/, "").replace(/^@@.*$/gm, " …");
}

/** Steps that are handed to bash, with the variables that go along. */
const IN_BASH = /(?:\w+="\$\w+" )*bash -c '((?:[^']|'\\.')*)'/g;

/** A step that changes nothing, and only stops the rest on the wrong cluster or without a variable. */
const GUARD = /^(?:.* \|\| ! echo 'Stopped: .*|(?:\w+="\$\w+" )+sh -c ….*)\n/gm;

/** A command's steps, one a line, without its guards, the JSON and YAML that they carry, or the kubeconfig's path. */
export function outline(command: string): string {
  return command
    .replace(IN_BASH, (_, quoted: string) =>
      quoted.replace(/"(?:[^"\\]|\\.)*"/gs, (text) => (/\\"|\n/.test(text) ? "…" : text)).trim(),
    )
    .replace(/(?:'[^']*'|\\')+/g, (quoted) => (/[{\n]/.test(quoted) ? "…" : quoted))
    .replace(/ --kubeconfig (?:'[^']*'|"[^"]*"|\S+)/g, "")
    .replace(GUARD, "")
    .replace(/^printf \S+ … \| /gm, "")
    .replace(/ &&$/gm, "")
    .trim();
}

/** What is given up by a fix that weakens something, by the field that it changes. */
const COSTS: [field: RegExp, name: string][] = [
  [/priorityClassName/, "Evicts other pods"],
  [/resources|request/i, "Gets less than it asked"],
  [/topologySpreadConstraints/, "Looser spread"],
  [/strategy/i, "Fewer replicas in a rollout"],
  [/tolerations/, "Uses a reserved pool"],
  [/nodeSelector|nodeName/, "May run on other nodes"],
  [/affinity/i, "Looser affinity"],
  [/ports/, "Loses its host port"],
];

const MOST_WORDS = 7;

function clipped(sentence: string): string {
  const words = sentence.replace(/\.$/, "").split(" ");
  return words.length > MOST_WORDS ? `${words.slice(0, MOST_WORDS).join(" ")}…` : words.join(" ");
}

/** In a word or two, what to know before using a fix unread. */
export function catchOf({ verified, format, weakens, alsoNeeds, basis, lasts, paths }: Fix): string | undefined {
  if (format === "none") return undefined;
  if (!verified) return basis === "guess" ? "Not verified, field guessed" : "Not verified";
  if (basis === "guess") return "Field guessed";
  if (!lasts) return "Does not last";
  if (weakens[0]) return COSTS.find(([field]) => paths.some((path) => field.test(path)))?.[1] ?? clipped(weakens[0]);
  return alsoNeeds.length > 0 ? "Needs a check by you" : undefined;
}

/** One change in two forms: on the owner, where it lasts, and as a stopgap on the workload itself. */
export interface Way {
  fix: Fix;
  stopgap?: Fix;
}

/** A stopgap follows the lasting form of its change. Where an owner has no setting, each workaround stands alone. */
export function waysOf(fixes: Fix[]): Way[] {
  const hasLastingForm = fixes[0]?.format !== "none";
  const ways: Way[] = [];
  for (const fix of fixes) {
    const last = ways.at(-1);
    const belongs = hasLastingForm && !fix.lasts && last?.fix.lasts && !last.stopgap && last.fix.pool === fix.pool;
    if (belongs) last.stopgap = fix;
    else ways.push({ fix });
  }
  return ways;
}
