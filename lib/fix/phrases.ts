export function uncapitalised(text: string): string {
  return text.charAt(0).toLowerCase() + text.slice(1);
}

/** Several instructions as one. */
export function joinTitles(titles: readonly string[]): string {
  const lowered = titles.map((title, index) => (index === 0 ? title : uncapitalised(title)));
  return lowered.length < 2 ? lowered.join("") : `${lowered.slice(0, -1).join(", ")}, and ${lowered.at(-1)}`;
}

export function codeList(items: string[]): string {
  return items.map((item) => `\`${item}\``).join(", ");
}

/** `2 cpu`, but `2Gi of memory`. */
export function quantityOf(quantity: string, resource: string): string {
  return `${quantity}${/\d$/.test(quantity) ? "" : " of"} ${resource}`;
}
