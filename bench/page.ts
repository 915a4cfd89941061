// The page at 5,000 rows by 200 pools, in Chromium: npm run build && npx tsx bench/page.ts
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { chromium, type Page, type Response } from "@playwright/test";
import { launchOptions } from "@/e2e/support/chromium";
import { servePodfit } from "@/e2e/support/podfit";
import { sumBy } from "@/lib/k8s/collections";
import { type DemoObject, object } from "@/lib/sources/demo/builders";
import { POOL_LABEL } from "@/lib/sources/demo/pools";
import { deployment } from "@/lib/sources/demo/workloads";

const POOLS = 200;
const NODES_PER_POOL = 5;
const WORKLOADS = 5000;
const LONGEST_TASK_MS = 50;
const MOST_SCRIPT_KB = 250;

function nodeAt(index: number): DemoObject {
  const pool = index % POOLS;
  const taints = pool % 3 ? [{ key: "team", value: `t${pool}`, effect: "NoSchedule" }] : [];
  const status = { allocatable: { cpu: "16", memory: "64Gi", pods: "110" } };
  return object(
    "v1",
    "Node",
    `node-${index}`,
    { spec: { taints }, status },
    { labels: { [POOL_LABEL]: `pool-${pool}` } },
  );
}

/** One in five is Pending. */
function workloadAt(index: number): DemoObject[] {
  const id = `team-${index % 40}/service-${index}`;
  const stuck = { pending: 2, pod: { nodeSelector: { [POOL_LABEL]: `pool-${1 + 3 * (index % 66)}` } } };
  return deployment(new Date(), id, index % 5 ? { on: [`node-${3 * (index % 66) + POOLS * (index % 5)}`] } : stuck);
}

function writeDump(file: string): void {
  const nodes = Array.from({ length: POOLS * NODES_PER_POOL }, (_, index) => nodeAt(index));
  const workloads = Array.from({ length: WORKLOADS }, (_, index) => workloadAt(index));
  fs.writeFileSync(file, JSON.stringify({ apiVersion: "v1", kind: "List", items: [...nodes, ...workloads.flat()] }));
}

async function loaded(page: Page): Promise<void> {
  await page.waitForSelector("[role=gridcell]");
  await page.waitForFunction("!document.querySelector('[data-skeleton], [aria-busy=true]')");
  await page.waitForTimeout(1000);
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Microseconds, by the clock and on the CPU. */
  dur?: number;
  tdur?: number;
  args?: { name?: string };
}

/** The page's longest task during `work`. On a busy machine the clock also counts time spent waiting for a core. */
async function longestTask(page: Page, work: () => Promise<void>): Promise<string> {
  const browser = page.context().browser();
  await browser?.startTracing(page, { categories: ["toplevel", "__metadata"] });
  await work();
  await loaded(page);
  const events: TraceEvent[] = JSON.parse(String(await browser?.stopTracing())).traceEvents;
  const threads = events.filter(({ args }) => args?.name === "CrRendererMain");
  const tasks = events.filter((event) => threads.some(({ pid, tid }) => pid === event.pid && tid === event.tid));
  const longest = (field: "dur" | "tdur"): string =>
    (tasks.reduce((most, task) => Math.max(most, task[field] ?? 0), 0) / 1000).toFixed(0);
  return `longest task ${longest("dur")} ms, ${longest("tdur")} ms of CPU (target ${LONGEST_TASK_MS})`;
}

async function scroll(page: Page): Promise<void> {
  await page.getByRole("grid").hover();
  for (const [x, y] of [
    [0, 120],
    [120, 0],
    [900, 6000],
    [-300, -2500],
  ] as const) {
    for (let step = 0; step < 25; step++) {
      await page.mouse.wheel(x, y);
      await page.waitForTimeout(30);
    }
  }
}

async function filter(page: Page): Promise<void> {
  await page.keyboard.press("/");
  await page.keyboard.type("service-123", { delay: 250 });
  for (const _ of "service-123") await page.keyboard.press("Backspace", { delay: 250 });
}

async function scriptKilobytes(responses: Response[]): Promise<number> {
  const bodies = await Promise.all(responses.map((response) => response.body()));
  return Math.round(sumBy(bodies, (body) => gzipSync(body).length) / 1000);
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "podfit-bench-"));
writeDump(path.join(folder, "dump.json"));
const server = await servePodfit(["--complete", "--from", path.join(folder, "dump.json")]);
const browser = await chromium.launch(launchOptions());
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const scripts: Response[] = [];
  page.on("response", (response) => response.request().resourceType() === "script" && scripts.push(response));
  await page.goto(server.url, { timeout: 120_000 });
  await loaded(page);
  console.log(
    `First screen, panel included: ${await scriptKilobytes(scripts)} KB of gzipped script (target ${MOST_SCRIPT_KB})`,
  );

  await page.goto(`${server.url}/?view=all`);
  await loaded(page);
  console.log(`${WORKLOADS} rows by ${POOLS} pools, scrolling: ${await longestTask(page, () => scroll(page))}`);
  console.log(`${WORKLOADS} rows by ${POOLS} pools, filtering: ${await longestTask(page, () => filter(page))}`);
} finally {
  await browser.close();
  await server.stop();
  fs.rmSync(folder, { recursive: true });
}
