/** Control characters but newline and tab, and the marks that reorder text. */
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029](?<![\n\t])/gu;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Text that cannot steer a terminal. JSON stays valid and keeps its meaning, since the escapes are its own. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, escaped);
}

/** For a name or a sentence, where a line break could pass for a line of podfit's own. */
export function oneLine(text: string): string {
  return printable(text).replace(/[\n\t]+/g, " ");
}

const NARROWEST = 30;
const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, magenta: 35, cyan: 36 };

export type Tint = keyof typeof CODES;
export type Paint = (tint: Tint, text: string) => string;

export interface Screen {
  paint: Paint;
  /** Undefined for a pipe or a file, where lines are left whole for grep. */
  width?: number;
}

export function screenOf(stream: { isTTY?: boolean; columns?: number }, env: Partial<NodeJS.ProcessEnv>): Screen {
  const forced = env.FORCE_COLOR !== undefined && !["0", "false"].includes(env.FORCE_COLOR);
  const capable = stream.isTTY === true && env.TERM !== "dumb" && env.FORCE_COLOR === undefined;
  const coloured = !env.NO_COLOR && (forced || capable);
  return {
    paint: coloured ? (tint, text) => `\u001b[${CODES[tint]}m${text}\u001b[0m` : (_, text) => text,
    width: stream.isTTY && stream.columns ? stream.columns : undefined,
  };
}

/** Breaks a sentence at spaces so that no line is longer than `width`, unless one word is. */
function wrap(text: string, width: number | undefined): string[] {
  if (width === undefined) return [text];
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + word.length <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** A sentence, wrapped to the screen. Its later lines hang under the end of `lead`. */
export function paragraph(screen: Screen, lead: string, sentence: string, tint?: Tint): string {
  const room = screen.width === undefined ? undefined : Math.max(NARROWEST, screen.width - lead.length);
  const lines = wrap(oneLine(sentence), room).map((line, at) => (at === 0 ? lead : " ".repeat(lead.length)) + line);
  return lines.map((line) => (tint ? screen.paint(tint, line) : line)).join("\n");
}
