export type Language = "yaml" | "shell" | "json" | "diff" | "text";

export interface Token {
  text: string;
  /** Where it starts in the code. */
  at: number;
  kind?: string;
}

// A full highlighter would be a tenth of the first screen's script, to tell keys from values. Group names are kinds.
const GRAMMARS: Record<Language, RegExp | undefined> = {
  yaml: /(?<comment>(?<!\S)#.*)|(?<key>[\w./-]+|"[^"\n]*")(?=:(?:\s|$))|(?<string>"(?:\\.|[^"\\\n])*"|(?<!\w)'[^'\n]*')|[\w./-]+/g,
  shell: /(?<comment>(?<!\S)#.*)|(?<string>'[^']*'|"(?:\\.|[^"\\])*")|(?<key>(?<=\s)--?[a-z][\w-]*)/gi,
  json: /(?<key>"(?:\\.|[^"\\])*")(?=\s*:)|(?<string>"(?:\\.|[^"\\])*")/g,
  diff: /(?<inserted>^\+.*)|(?<deleted>^-.*)/gm,
  text: undefined,
};

/** Cuts code into pieces that, joined, are the code again. */
export function highlight(code: string, language: Language): Token[] {
  const grammar = GRAMMARS[language];
  const tokens: Token[] = [];
  let at = 0;
  for (const { 0: text, index, groups = {} } of grammar ? code.matchAll(grammar) : []) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined);
    if (!kind) continue;
    tokens.push({ text: code.slice(at, index), at }, { text, at: index, kind });
    at = index + text.length;
  }
  return [...tokens, { text: code.slice(at), at }].filter(({ text }) => text !== "");
}
