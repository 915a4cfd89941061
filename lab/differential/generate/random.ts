/** A seeded source of choices (a 32-bit counter, mixed). The same seed makes the same choices. */
export class Random {
  private counter: number;

  constructor(seed: number) {
    this.counter = Math.imul(seed, 0x2c1b3c6d);
  }

  private fraction(): number {
    this.counter = (this.counter + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.counter ^ (this.counter >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  /** Both ends are possible. */
  int(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  pick<T>(choices: readonly T[]): T {
    if (choices.length === 0) throw new Error("There is nothing to pick from.");
    return choices[this.int(0, choices.length - 1)] as T;
  }

  /** Distinct choices, as many as there are if that is fewer. */
  sample<T>(choices: readonly T[], least: number, most: number): T[] {
    const rest = [...choices];
    return this.times(least, most, () => rest.splice(this.int(0, rest.length - 1), 1)).flat();
  }

  times<T>(least: number, most: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.int(least, most) }, (_, index) => make(index));
  }

  maybe<T>(probability: number, make: () => T): T | undefined {
    return this.chance(probability) ? make() : undefined;
  }

  /** One of the choices, or with the remaining probability nothing. */
  perhaps<T>(probability: number, choices: readonly T[]): T | undefined {
    return this.maybe(probability, () => this.pick(choices));
  }
}
