/** Text is quoted, and `raw` is bash already. `undefined` and `false` are left out. */
export type Word = string | { raw: string } | undefined | false;

/** One word, whatever the text holds. fish reads a backslash in quotes as an escape before another, or before a quote. */
export function shellQuote(text: string): string {
  // zsh expands a word that starts with `=`, and fish expands `%self`.
  if (/^(?!=|%self)[\w@%+=:,./-]+$/.test(text)) return text;
  return `'${text.replace(/'|\\(?=[\\']|$)/g, (character) => `'\\${character}'`)}'`;
}

export function shellLine(...words: Word[]): string {
  return words.flatMap((word) => (typeof word === "string" ? shellQuote(word) : word ? word.raw : [])).join(" ");
}

/** Each step runs only if the one before it succeeded. */
export function shellSteps(steps: readonly string[]): string {
  return steps.join(" &&\n");
}

/** A command with this text as its standard input. */
export function piped(text: string, command: string): string {
  return `printf '%s' ${shellQuote(text)} | ${command}`;
}

/** What a command prints, as one word. */
export function outputOf(command: string): Word {
  return { raw: `"$(${command})"` };
}

/** An escaped character, or the inside of single quotes. */
const LITERAL = /\\.|'([^']*)'/gs;

/** Whether a line assigns, branches, groups or calculates. fish writes all of those in its own way. */
export function needsBash(line: string): boolean {
  return /^\w+=\$\(|^if |\{ |\$\(\(|\$\{|<\(/.test(line.replace(LITERAL, "_"));
}

/** The same bash with double quotes for single ones, so that it reads well inside single quotes. */
export function doubleQuoted(line: string): string {
  return line.replace(LITERAL, (escaped, text?: string) =>
    text === undefined ? escaped : `"${text.replace(/["$`]|\\(?=["$`\\\n]|$)/g, "\\$&")}"`,
  );
}
