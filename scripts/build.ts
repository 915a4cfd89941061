import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { NODE_BUNDLE, ROOT, WORKER_ENTRY } from "./bundle";

const DIST = path.join(ROOT, "dist");
const STAMP = path.join(DIST, "built-from");
const INPUT_FILES = ["package.json", "next.config.ts", "tsconfig.json"];
const INPUT_FOLDERS = ["app", "components", "lib", "public", "scripts"];

async function buildCommand(): Promise<void> {
  fs.rmSync(path.join(DIST, "chunks"), { recursive: true, force: true });
  await build({
    ...NODE_BUNDLE,
    entryPoints: { podfit: "lib/cli/main.ts", worker: WORKER_ENTRY },
    outdir: DIST,
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    minifyWhitespace: true,
    minifySyntax: true,
  });
  fs.chmodSync(path.join(DIST, "podfit.js"), 0o755);
}

function buildPages(): void {
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1" };
  execFileSync(process.execPath, ["node_modules/next/dist/bin/next", "build"], {
    cwd: ROOT,
    env,
    stdio: ["ignore", 2, 2],
  });
  const web = path.join(DIST, "web");
  fs.rmSync(web, { recursive: true, force: true });
  // Next's standalone folder lacks the static files, and npm would drop any link in it.
  const parts = { ".next/standalone": ".", ".next/static": ".next/static", public: "public" };
  for (const [from, to] of Object.entries(parts)) {
    fs.cpSync(path.join(ROOT, from), path.join(web, to), { recursive: true, dereference: true });
  }
  // The copied manifest's "files" list would apply again inside this folder when npm packs it.
  fs.writeFileSync(path.join(web, "package.json"), '{ "type": "module" }\n');
  fs.rmSync(path.join(web, "server.js"));
}

/** Changes when anything that goes into the build does. */
function fingerprint(): string {
  const inFolder = (folder: string): string[] =>
    fs
      .readdirSync(path.join(ROOT, folder), { recursive: true, encoding: "utf8" })
      .map((file) => path.join(folder, file));
  const hash = createHash("sha256");
  for (const file of [...INPUT_FILES, ...INPUT_FOLDERS.flatMap(inFolder)].sort()) {
    const full = path.join(ROOT, file);
    if (!file.includes(".test.") && fs.statSync(full).isFile()) hash.update(file).update(fs.readFileSync(full));
  }
  return hash.digest("hex");
}

async function buildAll(onlyIfStale: boolean): Promise<void> {
  const current = fingerprint();
  if (onlyIfStale && fs.existsSync(STAMP) && fs.readFileSync(STAMP, "utf8") === current) return;
  fs.rmSync(STAMP, { force: true });
  buildPages();
  await buildCommand();
  fs.writeFileSync(STAMP, current);
}

const { values } = parseArgs({ options: { "cli-only": { type: "boolean" }, "if-stale": { type: "boolean" } } });
await (values["cli-only"] ? buildCommand() : buildAll(values["if-stale"] ?? false));
