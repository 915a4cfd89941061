import { useSearchParams } from "next/navigation";

const PARAMETER = "whatif";

/** Each step is an entry in the history, so the browser's Back undoes it too. */
export function setChanges(changes: readonly string[]): void {
  const url = new URL(window.location.href);
  url.searchParams.delete(PARAMETER);
  for (const change of changes) url.searchParams.append(PARAMETER, change);
  window.history.pushState(null, "", url);
}

/** The what-if changes, in their text form, oldest first. */
export function useChanges(): string[] {
  return useSearchParams().getAll(PARAMETER);
}
