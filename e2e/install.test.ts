import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { locate, toolchain } from "@/lab/binaries";
import { get } from "./support/http";
import { runPodfit } from "./support/podfit";
import { scratchFolder, scratchServer } from "./support/scratch";

const ROOT = path.dirname(import.meta.dirname);

/** As in a user's shell: without the checkout's tools on PATH, or what `npm test` and Vitest have set. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_(registry|cache))|NODE_ENV|VITEST)/.test(name)),
  ),
  PATH: process.env.PATH.split(path.delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(path.delimiter),
  npm_config_prefer_offline: "true",
};

async function npm(cwd, ...args) {
  return (await promisify(execFile)("npm", args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
}

async function expectWorking(prefix) {
  const bin = path.join(prefix, "bin");
  const { url } = await scratchServer(["--demo"], { command: path.join(bin, "podfit") });
  const page = await get(url);
  const assets = [...page.body.matchAll(/(?:src|href)="(\/[^"]+\.(?:js|css|svg))[^"]*"/g)].map(([, asset]) => asset);
  expect(assets.length).toBeGreaterThan(2);
  for (const asset of assets) expect((await get(url + asset)).status, asset).toBe(200);
  const report = JSON.parse((await get(`${url}/api/report?fixes=0`)).body);
  expect(report.pods.length).toBeGreaterThan(0);

  const command = locate("kubectl", await toolchain());
  const PATH = [bin, env.PATH].join(path.delimiter);
  const plugin = await runPodfit(["podfit", "explain", "--demo", "--no-fixes", "-o", "json"], {
    command,
    env: { PATH },
  });
  expect(JSON.parse(plugin.stdout).pods).toHaveLength(report.pods.length);
}

it("installs from the tarball, which holds only the build", async () => {
  const prefix = scratchFolder();
  const [{ filename, files }] = JSON.parse(await npm(ROOT, "pack", "--json", "--pack-destination", prefix));
  const outsideDist = files
    .map((file) => file.path)
    .filter((file) => !/^(dist\/|README|LICENSE|package\.json)/.test(file));
  expect(outsideDist).toEqual([]);
  await npm(prefix, "install", "--global", "--prefix", prefix, `./${filename}`);
  fs.rmSync(path.join(prefix, filename));
  await expectWorking(prefix);
});

it("installs the last commit from a git URL", async () => {
  const prefix = scratchFolder();
  await npm(prefix, "install", "--global", "--install-links", "--prefix", prefix, `git+${pathToFileURL(ROOT)}`);
  await expectWorking(prefix);
});
