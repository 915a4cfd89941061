import type { Fix } from "@/lib/fixes/fix";

/** One way to take a fix away: something to run, to put in a file, or to send. */
export interface FixForm {
  label: string;
  /** Says what to do with the text. */
  caption: string;
  language: "shell" | "yaml" | "diff" | "text";
  text: string;
}

const LANGUAGES = { hcl: "text", yaml: "yaml", bash: "shell" } as const;

function yamlCaption({ format, target }: Fix): string {
  if (format === "helm-values") return `Merge into the values of ${target.name}`;
  return format === "kustomize" ? "Add to kustomization.yaml" : `Merge into ${target.kind} ${target.name}`;
}

/** The forms that a fix has. The first is the one to offer. */
export function formsOf(fix: Fix): FixForm[] {
  const { command, yaml, diff = "", undo = "", request = "", alternatives = [] } = fix;
  const run: FixForm = { label: "Command", caption: "Run in bash", language: "shell", text: command };
  const send: FixForm = { label: "Request", caption: "Send to whoever must act", language: "text", text: request };
  // Where no edit helps, the command only looks.
  const isAdvice = fix.format === "none";
  const forms: FixForm[] = [
    ...(isAdvice ? [send, run] : [run]),
    { label: "YAML", caption: yamlCaption(fix), language: "yaml", text: yaml },
    { label: "Diff", caption: "The change, for Git", language: "diff", text: diff },
    ...alternatives.map(({ label, language, text }) => ({
      label,
      caption: `The same edit: ${label}`,
      language: LANGUAGES[language],
      text,
    })),
    ...(isAdvice ? [] : [send]),
    { label: "Undo", caption: "Run to undo it", language: "shell", text: undo },
  ];
  return forms.filter(({ text }) => text !== "");
}
