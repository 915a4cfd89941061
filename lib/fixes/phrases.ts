export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

const MOST_NAMED = 3;

/** `a`, `a and b`, or `a, b, c and 2 more`. */
export function listed(names: readonly string[]): string {
  const shown =
    names.length > MOST_NAMED + 1 ? [...names.slice(0, MOST_NAMED), `${names.length - MOST_NAMED} more`] : names;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

export function uncapitalised(text: string): string {
  return text.charAt(0).toLowerCase() + text.slice(1);
}

/** Several instructions as one. */
export function joinTitles(titles: readonly string[]): string {
  const lowered = titles.map((title, index) => (index === 0 ? title : uncapitalised(title)));
  return lowered.length < 2 ? lowered.join("") : `${lowered.slice(0, -1).join(", ")}, and ${lowered.at(-1)}`;
}
