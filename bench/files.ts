import fs from "node:fs";
import { BUILT_COMMAND, runPodfit } from "@/e2e/support/podfit";
import { LARGEST, TENTH } from "./big-cluster";
import { type Figure, medianOf, milliseconds, seconds } from "./measure";

export interface Dumps {
  largest: string;
  tenth: string;
}

const MB = 1e6;
const PRINT_PEAK =
  'data:text/javascript,process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS))';

async function explain(file: string, pending: number): Promise<{ ms: number; peakBytes: number }> {
  const args = [
    "--import",
    PRINT_PEAK,
    BUILT_COMMAND,
    "explain",
    "--no-fixes",
    "--complete",
    "-o",
    "json",
    "--from",
    file,
  ];
  const start = performance.now();
  const { code, stdout, stderr } = await runPodfit(args, { command: process.execPath });
  const ms = performance.now() - start;
  if (code !== 0 || JSON.parse(stdout).pods.length !== pending) throw new Error(`podfit explain failed: ${stderr}`);
  return { ms, peakBytes: 1024 * Number(/^peak (\d+)/m.exec(stderr)?.[1]) };
}

/** The largest dump is longer than a string can be, so the rate is taken on the tenth. */
async function parseMsPerByte(file: string): Promise<number> {
  const text = fs.readFileSync(file, "utf8");
  return (await medianOf(5, () => milliseconds(() => JSON.parse(text)))) / text.length;
}

export async function fileFigures({ largest, tenth }: Dumps): Promise<Figure[]> {
  const peaks: number[] = [];
  const largestMs = await medianOf(3, async () => {
    const { ms, peakBytes } = await explain(largest, LARGEST.pending);
    peaks.push(peakBytes);
    return ms;
  });
  const tenthMs = await medianOf(3, async () => (await explain(tenth, TENTH.pending)).ms);
  const bytes = fs.statSync(largest).size;
  const parseMs = bytes * (await parseMsPerByte(tenth));
  const peak = Math.max(...peaks) / MB;
  return [
    {
      what: `explain --no-fixes on ${Math.round(bytes / MB)} MB`,
      measured: `${seconds(largestMs)}, ${(largestMs / parseMs).toFixed(1)} × JSON.parse (${seconds(parseMs)})`,
      target: "at most 5 ×",
      met: largestMs <= 5 * parseMs,
    },
    { what: "Its peak memory", measured: `${peak.toFixed(0)} MB`, target: "at most 600 MB", met: peak <= 600 },
    {
      what: "The same against a tenth of the size",
      measured: `${(largestMs / tenthMs).toFixed(1)} × (${seconds(tenthMs)})`,
      target: "at most 12 ×",
      met: largestMs <= 12 * tenthMs,
    },
  ];
}
