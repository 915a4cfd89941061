import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import spawn from "cross-spawn";
import * as z from "zod";
import { UserError } from "@/lib/base/errors";
import type { ExecPlugin, Target } from "./kubeconfig";

const output = z.object({
  status: z
    .object({
      token: z.string().nullish(),
      clientCertificateData: z.string().nullish(),
      clientKeyData: z.string().nullish(),
      expirationTimestamp: z.string().nullish(),
    })
    .refine(({ token, clientCertificateData }) => token || clientCertificateData),
});

export type ExecCredential = z.infer<typeof output>["status"];

export interface PluginRun {
  env: Record<string, string | undefined>;
  signal: AbortSignal;
  timeout: number;
}

const EXEC_EXTENSION = "client.authentication.k8s.io/exec";

function execInfo({ apiVersion, provideClusterInfo }: ExecPlugin, target: Target): string {
  const { extensions, "certificate-authority": authority, ...cluster } = target.cluster;
  const data = cluster["certificate-authority-data"] ?? (authority && readFileSync(authority, "base64"));
  const config = extensions?.find(({ name }) => name === EXEC_EXTENSION)?.extension;
  const described = { ...cluster, "certificate-authority-data": data, config };
  const spec = { interactive: false, cluster: provideClusterInfo && described };
  return JSON.stringify({ apiVersion, kind: "ExecCredential", spec });
}

function readCredential(stdout: string): ExecCredential | undefined {
  try {
    return output.parse(JSON.parse(stdout)).status;
  } catch {
    return undefined;
  }
}

function whyFailed({ killed, exitCode }: ChildProcess, stderr: string): string {
  const said = stderr.trim().replace(/\s+/g, " ").slice(-400);
  const cause = killed ? "gave no answer in time" : exitCode === 0 ? "printed no credential" : "failed";
  return `${cause}${said && `: ${said.replace(/\.$/, "")}`}. Log in again, and check that kubectl get pods works.`;
}

/** client-node's own runner has no time limit, cannot be stopped, and does not pass `KUBERNETES_EXEC_INFO`. */
export async function runPlugin(plugin: ExecPlugin, target: Target, run: PluginRun): Promise<ExecCredential> {
  const added = Object.fromEntries((plugin.env ?? []).map(({ name, value = "" }) => [name, value]));
  const env = { ...run.env, ...added, KUBERNETES_EXEC_INFO: execInfo(plugin, target) } as unknown as NodeJS.ProcessEnv;
  const name = `The credential plugin ${path.basename(plugin.command)} of context "${target.context}"`;
  // Node's own spawn cannot start a .cmd file, which is what many plugins are on Windows.
  const child = spawn(plugin.command, plugin.args ?? [], { ...run, env, stdio: ["ignore", "pipe", "pipe"] });
  const printed = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream]?.setEncoding("utf8").on("data", (chunk: string) => {
      printed[stream] += chunk;
    });
  }
  // A plugin may ask the user to open a link.
  if (process.stderr.isTTY) child.stderr?.pipe(process.stderr);
  // A killed plugin's own children may keep its output open.
  child.on("exit", () => child.killed && [child.stdout, child.stderr].map((stream) => stream?.destroy()));
  await once(child, "close").catch((error: NodeJS.ErrnoException) => {
    const hint = plugin.installHint?.trim() ?? "Install it, or put it on PATH.";
    throw new UserError(
      `${name} ${error.code === "ENOENT" ? `is not installed. ${hint}` : `did not start: ${error.message}.`}`,
    );
  });
  const credential = child.exitCode === 0 ? readCredential(printed.stdout) : undefined;
  if (!credential) throw new UserError(`${name} ${whyFailed(child, printed.stderr)}`);
  return credential;
}
