// Installs the build tools and builds, each only if needed. Plain JavaScript, since it runs before any tool is there.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const root = path.dirname(import.meta.dirname);

function manifestIn(folder) {
  const file = path.join(root, folder, "package.json");
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : {};
}

function hasTools() {
  const pinned = Object.entries(manifestIn(".").devDependencies);
  return pinned.every(([name, version]) => manifestIn(`node_modules/${name}`).version === version);
}

function runNode(...args) {
  // `npm pack` prints its result on standard output, so everything here goes to standard error.
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function installTools() {
  // During `npm install --global`, that command's settings are in the environment and would apply here too.
  const here = ["--global=false", "--location=project", `--prefix=${root}`, "--dry-run=false"];
  runNode(process.env.npm_execpath, "ci", ...here, "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund");
}

// `npm ci` runs this as the prepare script, but has no use for a build.
if (process.env.npm_command !== "ci") {
  if (!hasTools()) installTools();
  runNode("--import=tsx", "scripts/build.ts", "--if-stale");
}
