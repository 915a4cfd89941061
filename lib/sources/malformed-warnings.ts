const MOST_NAMED = 5;

/** Says which objects were left out as malformed, since answers then take no account of them. */
export function malformedWarnings(faults: readonly string[]): string[] {
  const named = faults.slice(0, MOST_NAMED).map((fault) => `Left out, so no answer counts it: ${fault}.`);
  const others = faults.length - MOST_NAMED;
  return others > 0 ? [...named, `Other malformed objects were left out too (${others}).`] : named;
}
