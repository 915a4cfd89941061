import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { type Launch, type Served, servePodfit } from "./podfit";

/** A folder that is removed after the current Vitest test. */
export function scratchFolder(): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "podfit-test-"));
  onTestFinished(() => fs.promises.rm(folder, { recursive: true, force: true }));
  return folder;
}

export function scratchFile(name: string, content: string | object): string {
  const file = path.join(scratchFolder(), name);
  fs.writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
  return file;
}

/** A server that is stopped after the current Vitest test. */
export async function scratchServer(args: string[], options?: Launch): Promise<Served> {
  const server = await servePodfit(args, options);
  onTestFinished(async () => void (await server.stop()));
  return server;
}
