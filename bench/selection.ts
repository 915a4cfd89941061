import { servePodfit } from "@/e2e/support/podfit";
import type { Listing } from "@/lib/features/matrix/listing";
import { type Figure, milliseconds, percentile, seconds } from "./measure";
import { ask, drawMatrix } from "./screen";

const SELECTIONS = 40;

function figure(what: string, times: number[], mostMs: number): Figure {
  const [median, high] = [percentile(times, 0.5), percentile(times, 0.95)];
  const measured = `${median.toFixed(0)} ms median, ${high.toFixed(0)} ms at the 95th percentile, ${Math.max(...times).toFixed(0)} ms at worst`;
  return { what, measured, target: `${mostMs} ms`, met: high <= mostMs };
}

/** Asks for one pass after another, as a page does, until every running workload has been judged. */
async function misplacedFigure(url: string): Promise<Figure> {
  let listing: Listing | undefined;
  const ms = await milliseconds(async () => {
    do listing = await ask<Listing>(url, "matrixListing", { view: "pending", pass: listing?.nextPass });
    while (listing.unjudged > 0);
  });
  const measured = `${seconds(ms)} for ${listing?.totals.misplaced} workloads`;
  return { what: "The Misplaced count on 5,000 nodes", measured, target: "10 s", met: ms <= 10_000 };
}

/** Selects cells across the matrix, each for the first time. */
export async function selectionFigures(largestDump: string): Promise<Figure[]> {
  const server = await servePodfit(["--complete", "--from", largestDump]);
  try {
    const { rows, columns } = await drawMatrix(server.url);
    const [reasons, fixes]: [number[], number[]] = [[], []];
    for (let turn = 0; turn < SELECTIONS; turn++) {
      // A stride that shares no factor with 5 meets every kind of trouble.
      const [row, column] = [rows[(turn * 23) % rows.length], columns[(turn * 7) % columns.length]];
      const askAll = (...queries: string[]): Promise<unknown> =>
        Promise.all(queries.map((query) => ask(server.url, query, { row, column })));
      reasons.push(await milliseconds(() => askAll("explanation", "evidence")));
      fixes.push(await milliseconds(() => askAll("fixes")));
    }
    return [
      figure("Selecting a cell on the largest cluster: reasons", reasons, 100),
      figure("Its fixes", fixes, 300),
      await misplacedFigure(server.url),
    ];
  } finally {
    await server.stop();
  }
}
