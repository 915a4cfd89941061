import { ensure } from "./collections";

const NONE: ReadonlySet<never> = new Set();

/** Sets by key. An emptied set is dropped, so that keys do not pile up as objects come and go. */
export class MultiMap<Key, Value> {
  private readonly sets = new Map<Key, Set<Value>>();

  get size(): number {
    return this.sets.size;
  }

  get(key: Key): ReadonlySet<Value> {
    return this.sets.get(key) ?? NONE;
  }

  keys(): Iterable<Key> {
    return this.sets.keys();
  }

  values(): Iterable<ReadonlySet<Value>> {
    return this.sets.values();
  }

  /** Adds the value if `present`, and deletes it if not. */
  mark(key: Key, value: Value, present: boolean): void {
    if (present) {
      ensure(this.sets, key, () => new Set()).add(value);
      return;
    }
    const set = this.sets.get(key);
    if (set?.delete(value) && set.size === 0) this.sets.delete(key);
  }
}
