/** One line of the benchmarks' output. */
export interface Figure {
  what: string;
  measured: string;
  target: string;
  met: boolean;
}

export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(share * values.length))] ?? Number.NaN;
}

export async function medianOf(runs: number, measure: () => Promise<number>): Promise<number> {
  const values: number[] = [];
  for (let run = 0; run < runs; run++) values.push(await measure());
  return percentile(values, 0.5);
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(2)} s`;
}
