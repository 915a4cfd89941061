import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants, setPriority } from "node:os";
import { parseArgs } from "node:util";
import { whyNoChromium } from "@/e2e/support/chromium";
import { whyNoLab } from "@/lab/binaries";
import { ROOT } from "./bundle";

interface Suite {
  title: string;
  command: string[];
  env?: Record<string, string>;
  /** Why it cannot run here, and how to get what it needs. */
  obstacle?: string;
  /** It gets only the CPU that the others leave. */
  yields?: boolean;
}

const vitest = (project: string): string[] => ["node_modules/vitest/vitest.mjs", "run", `--project=${project}`];
const playwright = (project: string): string[] => ["node_modules/playwright/cli.js", "test", `--project=${project}`];

const { all = false } = parseArgs({ options: { all: { type: "boolean" } } }).values;
const [noLab, noChromium] = [await whyNoLab(), whyNoChromium()];

/** Each of these runs two control planes, two browsers or one of each, so they take turns. */
const heavySuites: Suite[] = [
  { title: "Tests on a real control plane", command: vitest("lab"), env: { VITEST_MAX_WORKERS: "2" }, obstacle: noLab },
  { title: "Browser tests on a real control plane", command: playwright("lab"), obstacle: noLab ?? noChromium },
  { title: "Browser tests", command: [...playwright("browser"), "--workers=2"], obstacle: noChromium },
];

/** These run beside them, and use the CPU that is idle while a test waits for a control plane. */
const lightSuites: Suite[] = [
  { title: "Unit tests and recorded scheduler verdicts", command: vitest("unit") },
  { title: "The built command and server", command: vitest("built") },
];

const installs: Suite = {
  title: "Installs from a tarball and from a git URL",
  command: vitest("install"),
  obstacle: all ? undefined : "They download and build everything again. Run them with: npm test -- --all",
  yields: true,
};

/** Prints the suite's output in one piece when it ends, and gives a line for the summary. */
async function run({ title, command, env, obstacle, yields }: Suite): Promise<string> {
  if (obstacle) return `${all ? "FAILED " : "skipped"}  ${title}. ${obstacle}`;
  console.log(`Started: ${title}`);
  const started = performance.now();
  const child = spawn(process.execPath, command, {
    cwd: ROOT,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  if (yields && child.pid) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
  const output: Buffer[] = [];
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => output.push(chunk));
  const [status] = await once(child, "close");
  console.log(`\n== ${title}\n${Buffer.concat(output)}`);
  return `${status === 0 ? "passed " : "FAILED "}  ${title} (${Math.round((performance.now() - started) / 1000)} s)`;
}

async function runInTurn(suites: Suite[]): Promise<string[]> {
  const lines: string[] = [];
  for (const suite of suites) lines.push(await run(suite));
  return lines;
}

const summary = (await Promise.all([lightSuites, heavySuites, [installs]].map(runInTurn))).flat();
console.log(summary.join("\n"));
process.exitCode = summary.some((line) => line.startsWith("FAILED")) ? 1 : 0;
