/** The event belongs to a field or an open menu, so the page's own shortcuts must leave it alone. */
export function isTyping({ target }: Event): boolean {
  const owners = "input:not([type=radio]), textarea, select, [contenteditable], [role=menu], [role=dialog]";
  return target instanceof Element && target.closest(owners) !== null;
}
