import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { listen } from "@/e2e/support/http";
import { type Served, servePodfit } from "@/e2e/support/podfit";
import type { KubeObject } from "@/lab/api";
import type { Lab } from "@/lab/lab";
import { sumBy } from "@/lib/base/collections";
import { MEDIUM, POOL_LABEL, replicaOf, runningPod } from "./big-cluster";
import { type Figure, percentile } from "./measure";
import { drawMatrix } from "./screen";

const PAGES = 20;
const CHANGES_PER_SECOND = 200;
const TICK_MS = 50;
const MARKER_EVERY_MS = 3000;
const FIRST_MARKER_APP = 900_000;

interface Run {
  lab: Lab;
  server: Served;
  endsAt: number;
  /** When each marker's creation was confirmed, by the id of its row. */
  markers: Map<string, number>;
}

function pathOf({ metadata }: KubeObject): string {
  return `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`;
}

/** Each change gives a label a value that no earlier run used. The filters read labels, so podfit can drop none. */
async function changePods({ lab, endsAt }: Run): Promise<number> {
  const start = performance.now();
  const inFlight = new Set<Promise<unknown>>();
  let made = 0;
  while (performance.now() < endsAt) {
    const due = ((performance.now() - start) * CHANGES_PER_SECOND) / 1000;
    for (; made < due && inFlight.size < CHANGES_PER_SECOND; made++) {
      const pod = runningPod(MEDIUM, (made * 7919) % MEDIUM.running);
      const change = lab.api("PATCH", pathOf(pod), {
        metadata: { labels: { turn: `t${Math.round(start)}-${made % 7}` } },
      });
      inFlight.add(change);
      change.then(() => inFlight.delete(change));
    }
    await sleep(TICK_MS);
  }
  await Promise.all(inFlight);
  return (1000 * made) / (performance.now() - start);
}

/** A marker is a new Pending workload, whose row every page must come to show. */
async function dropMarkers({ lab, endsAt, markers }: Run, first = FIRST_MARKER_APP): Promise<void> {
  for (let app = first; performance.now() + MARKER_EVERY_MS < endsAt; app++) {
    const { status: _, ...pod } = replicaOf(app, 0, { cpu: "1" }, { nodeSelector: { [POOL_LABEL]: "pool-0" } });
    await lab.api("POST", `/api/v1/namespaces/${pod.metadata.namespace}/pods`, pod);
    markers.set(`Deployment/${pod.metadata.namespace}/app-${app}`, performance.now());
    await sleep(MARKER_EVERY_MS);
  }
}

/** Redraws on each revision, as a page does, and gives how long each marker took to show. */
async function actAsPage({ server, endsAt, markers }: Run): Promise<number[]> {
  const { heard } = await listen(server.url);
  const delays = new Map<string, number>();
  for (let drawn = 0; performance.now() < endsAt; await sleep(10)) {
    if (heard.length === drawn) continue;
    drawn = heard.length;
    const { rows } = await drawMatrix(server.url);
    for (const [row, at] of markers)
      if (!delays.has(row) && rows.includes(row)) delays.set(row, performance.now() - at);
  }
  return [...markers.keys()].map((row) => delays.get(row) ?? Number.POSITIVE_INFINITY);
}

async function sampleMemory({ server, endsAt }: Run): Promise<number[]> {
  const megabytes: number[] = [];
  for (; performance.now() < endsAt; await sleep(2000)) {
    megabytes.push(Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.child.pid)])) / 1000);
  }
  return megabytes;
}

async function podWatches(lab: Lab): Promise<number> {
  const lines = (await lab.api<string>("GET", "/metrics")).split("\n");
  const watches = lines.filter((line) => /^apiserver_longrunning_requests\{.*resource="pods".*verb="WATCH"/.test(line));
  return sumBy(watches, (line) => Number(line.slice(line.lastIndexOf(" "))));
}

function cpuSeconds({ child }: Served): number {
  const [user, system] = fs.readFileSync(`/proc/${child.pid}/stat`, "utf8").split(" ").slice(13, 15);
  return (Number(user) + Number(system)) / 100;
}

/** The share of a core that recording takes, as the difference between two servers that watch the same changes. */
async function recordingShare(lab: Lab, seconds: number): Promise<number> {
  const servers = await Promise.all([[], ["--no-recording"]].map((flags) => servePodfit(flags, { env: lab.env })));
  try {
    // The first episodes of the pods that were Pending already are no part of the churn.
    await sleep(30_000);
    const before = servers.map(cpuSeconds);
    const run: Run = {
      lab,
      server: servers[0] as Served,
      endsAt: performance.now() + 1000 * seconds,
      markers: new Map(),
    };
    await Promise.all([changePods(run), dropMarkers(run, 2 * FIRST_MARKER_APP)]);
    const [recording = 0, bare = 0] = servers.map((server, at) => cpuSeconds(server) - (before[at] ?? 0));
    return (recording - bare) / seconds;
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}

export async function churnFigures(lab: Lab, minutes: number): Promise<Figure[]> {
  const recording = await recordingShare(lab, 60);
  const watchesBefore = await podWatches(lab);
  const server = await servePodfit([], { env: lab.env });
  try {
    await drawMatrix(server.url);
    const run: Run = { lab, server, endsAt: performance.now() + minutes * 60_000, markers: new Map() };
    const cpuBefore = cpuSeconds(server);
    const pages = Promise.all(Array.from({ length: PAGES }, () => actAsPage(run)));
    const [rate, memory, delays] = await Promise.all([changePods(run), sampleMemory(run), pages, dropMarkers(run)]);
    const share = (cpuSeconds(server) - cpuBefore) / (60 * minutes);
    const watches = (await podWatches(lab)) - watchesBefore;
    const [median, high, worst] = [0.5, 0.99, 1].map((share) => Math.round(percentile(delays.flat(), share)));
    // The first fifth is left out, while the heap finds its size.
    const fifth = Math.ceil(memory.length / 5);
    const [early, late] = [memory.slice(fifth, 2 * fifth), memory.slice(-fifth)].map((part) =>
      percentile(part, 0.5),
    ) as [number, number];
    return [
      {
        what: `${rate.toFixed(0)} pod changes a second for ${minutes} min, ${PAGES} pages: a change shows in`,
        measured: `${median} ms median, ${high} ms at the 99th percentile, ${worst} ms at worst`,
        target: "1 s",
        met: Number(high) <= 1000,
      },
      {
        what: "Memory in the second and the last fifth",
        measured: `${early.toFixed(0)} MB, ${late.toFixed(0)} MB`,
        target: "flat (within 10%)",
        met: late <= 1.1 * early,
      },
      {
        what: "Recording the history under such changes",
        measured: `${(100 * recording).toFixed(1)}% of a core, which adds ${((100 * recording) / (share - recording)).toFixed(0)}% to the server's CPU`,
        target: "at most 10%",
        met: recording <= 0.1 * (share - recording),
      },
      { what: "Pod watches for all pages", measured: String(watches), target: "1", met: watches === 1 },
    ];
  } finally {
    await server.stop();
  }
}
