import { spawnSync } from "node:child_process";
import { parseArgs } from "node:util";
import { whyNoChromium } from "@/e2e/support/chromium";
import { whyNoLab } from "@/lab/binaries";
import { ROOT } from "./bundle";

interface Suite {
  title: string;
  command: string[];
  /** Why it cannot run here, and how to get what it needs. */
  obstacle?: string;
}

const vitest = (project: string): string[] => ["node_modules/vitest/vitest.mjs", "run", "--project", project];

const { all = false } = parseArgs({ options: { all: { type: "boolean" } } }).values;
const noLab = await whyNoLab();
const suites: Suite[] = [
  { title: "Unit tests and recorded scheduler verdicts", command: vitest("unit") },
  { title: "The built command and server", command: vitest("built") },
  { title: "Tests on a real control plane", command: vitest("lab"), obstacle: noLab },
  {
    title: noLab ? "Browser tests, less those on a real control plane" : "Browser tests",
    command: ["node_modules/@playwright/test/cli.js", "test"],
    obstacle: whyNoChromium(),
  },
  {
    title: "Installs from a tarball and from a git URL",
    command: vitest("install"),
    obstacle: all ? undefined : "They download and build everything again. Run them with: npm test -- --all",
  },
];

function outcomeOf({ title, command, obstacle }: Suite): { line: string; failed: boolean } {
  if (obstacle) return { line: `${all ? "FAILED " : "skipped"}  ${title}. ${obstacle}`, failed: all };
  console.log(`\n== ${title}\n`);
  const started = performance.now();
  const env = { ...process.env, PODFIT_SKIP_LAB: all ? undefined : noLab };
  const { status, signal } = spawnSync(process.execPath, command, { cwd: ROOT, env, stdio: "inherit" });
  if (signal === "SIGINT") process.exit(130);
  const seconds = Math.round((performance.now() - started) / 1000);
  return { line: `${status === 0 ? "passed " : "FAILED "}  ${title} (${seconds} s)`, failed: status !== 0 };
}

const outcomes = suites.map(outcomeOf);
console.log(`\n${outcomes.map(({ line }) => line).join("\n")}`);
process.exitCode = outcomes.some(({ failed }) => failed) ? 1 : 0;
