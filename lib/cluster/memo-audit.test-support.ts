import { expect } from "vitest";
import { memoAudit } from "./history";
import { NodeInfo } from "./node-info";

/** A template node lives in a small cluster of its own, which is built anew each time. Only its contents count. */
function byContents(a: unknown, b: unknown): boolean | undefined {
  const contents = (value: unknown): string | undefined => {
    if (value instanceof NodeInfo) return JSON.stringify([value.object, [...value.pods]]);
    return typeof value === "object" && value !== null && "suppose" in value ? "a cluster" : undefined;
  };
  return a === b ? true : contents(a) === undefined ? undefined : contents(a) === contents(b);
}

declare module "vitest" {
  interface Matchers {
    toHaveContentsOf(fresh: unknown): void;
  }
}

// A matcher of its own: test files share a process, so a global equality tester would change the others' results.
expect.extend({
  toHaveContentsOf(remembered: unknown, fresh: unknown) {
    return { pass: this.equals(remembered, fresh, [byContents, this.utils.iterableEquality]), message: () => "" };
  },
});

/** Computes every memo hit during `work` again, and returns the keys of those that came out differently. */
export function staleMemosIn(work: () => void): string[] {
  const stale = new Set<string>();
  const onHit: typeof memoAudit.onHit = (key, remembered, compute) => {
    memoAudit.onHit = undefined;
    try {
      expect(remembered).toHaveContentsOf(compute());
    } catch {
      stale.add(typeof key === "function" ? key.name : String(key).slice(0, 80));
    }
    memoAudit.onHit = onHit;
  };
  memoAudit.onHit = onHit;
  try {
    work();
  } finally {
    memoAudit.onHit = undefined;
  }
  return [...stale];
}
