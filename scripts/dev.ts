import fs from "node:fs";
import path from "node:path";
import { context } from "esbuild";
import next from "next";
import { run } from "@/lib/cli/program";
import type { Runtime } from "@/lib/server/server";
import { NODE_BUNDLE, ROOT, WORKER_ENTRY } from "./bundle";

/** Outlives the server, so that it can start on the last good bundle while some file does not compile. */
const WORKER_FILE = path.join(ROOT, "node_modules", ".cache", "podfit", "worker.mjs");
const SETTLE_MS = 1500;

function replaceWorker(code: string): void {
  const draft = `${WORKER_FILE}.${process.pid}`;
  fs.mkdirSync(path.dirname(WORKER_FILE), { recursive: true });
  fs.writeFileSync(draft, code);
  fs.renameSync(draft, WORKER_FILE);
}

/** Bundles the worker now, and again once lib has changed and gone quiet. */
async function watchWorker(rebuilt: () => void): Promise<void> {
  const bundler = await context({ ...NODE_BUNDLE, entryPoints: [WORKER_ENTRY], write: false });
  let lastHash: string | undefined;
  const rebuild = async (): Promise<void> => {
    // esbuild has printed any errors.
    const output = (await bundler.rebuild().catch(() => undefined))?.outputFiles?.[0];
    if (!output || output.hash === lastHash) return;
    lastHash = output.hash;
    replaceWorker(output.text);
    rebuilt();
  };
  await rebuild();
  let timer: NodeJS.Timeout | undefined;
  fs.watch(path.join(ROOT, "lib"), { recursive: true }, (_, file) => {
    if (file?.includes(".test.")) return;
    clearTimeout(timer);
    timer = setTimeout(rebuild, SETTLE_MS);
  }).on("error", () => {});
}

async function devRuntime(): Promise<Runtime> {
  let restartWorkers = (): void => {};
  await watchWorker(() => restartWorkers());
  return {
    development: true,
    workerFile: WORKER_FILE,
    async startPages({ server, port, backends }) {
      restartWorkers = () => backends.restart();
      Object.assign(process.env, { PODFIT_NEXT_DIR: `.next-dev-${port}`, NEXT_TELEMETRY_DISABLED: "1" });
      const app = next({ dev: true, dir: ROOT, port, httpServer: server });
      await app.prepare();
      return app.getRequestHandler();
    },
  };
}

process.argv.push("--no-open");
await run(devRuntime);
