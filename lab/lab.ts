import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import type { Api, KubeObject } from "./api";
import { type AuditEvent, readAuditLog } from "./audit";
import { labVersion, toolchain } from "./binaries";
import { type ControlPlane, type ControlPlaneOptions, type Defer, startControlPlane } from "./control-plane";
import { create } from "./create";
import { actAsKubelets } from "./kubelet";
import type { Pod } from "./pod";
import { type Probe, startProbing } from "./probe";
import { lostItsPort } from "./processes";
import { actAsProvisioner } from "./provisioner";
import { reset } from "./reset";
import { dump, schedulingResources } from "./resources";
import { settle } from "./settle";
import { type Verdict, verdicts } from "./verdicts";

export interface LabOptions extends ControlPlaneOptions {
  /** Make a volume for each WaitForFirstConsumer claim once its node is selected. Needs `controllers`. */
  provisioner: boolean;
}

/** A real control plane on loopback. No container runs: nodes are plain objects. */
export interface Lab extends Omit<ControlPlane, "client" | "extender"> {
  version: string;
  /** A scratch folder, which holds the logs and is removed by `stop`. */
  dir: string;
  /** The environment in which kubectl, helm and podfit reach this lab. */
  env: NodeJS.ProcessEnv;
  api: Api;
  probe: Probe;
  /** Runs a bash script that stops at its first failure, and gives its standard output. */
  run(script: string, cwd?: string): Promise<string>;
  kubectl(...args: string[]): Promise<string>;
  create(objects: readonly unknown[]): Promise<void>;
  settle(): Promise<void>;
  /** Every object that bears on scheduling, custom resources included. */
  dump(): Promise<KubeObject[]>;
  /** Lets the cluster settle, then judges these pods, or every unbound one. */
  verdicts(pods?: Pod[]): Promise<Verdict[]>;
  auditLog(): AuditEvent[];
  reset(): Promise<void>;
  stop(): Promise<void>;
}

const START_ATTEMPTS = 4;

async function environmentFor(dir: string, version: string, kubeconfig: string): Promise<NodeJS.ProcessEnv> {
  const [beside] = await toolchain(version);
  return {
    ...process.env,
    PATH: `${beside}${path.delimiter}${process.env.PATH}`,
    KUBECONFIG: kubeconfig,
    KUBECACHEDIR: path.join(dir, "kubectl-cache"),
    HELM_CACHE_HOME: path.join(dir, "helm-cache"),
  };
}

async function assemble(options: LabOptions, defer: Defer): Promise<Omit<Lab, "stop">> {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "podfit-lab-"));
  defer(() => fs.promises.rm(dir, { recursive: true, force: true, maxRetries: 5 }));
  const { client, extender, ...plane } = await startControlPlane(dir, options, defer);
  const { api } = client;
  if (options.controllers) actAsKubelets(client);
  if (options.provisioner) actAsProvisioner(client);
  const probe = await startProbing(client, extender);
  const env = await environmentFor(dir, options.version, plane.kubeconfig);
  const execute = async (program: string, args: string[], cwd = dir): Promise<string> =>
    (await promisify(execFile)(program, args, { env, cwd, maxBuffer: 2 ** 29 })).stdout;
  return {
    ...plane,
    version: options.version,
    dir,
    env,
    api,
    probe,
    run: (script, cwd) => execute("bash", ["--norc", "-euo", "pipefail", "-c", script], cwd),
    kubectl: (...args) => execute("kubectl", args),
    create: (objects) => create(api, objects),
    settle: () => settle(api, options),
    dump: async () => dump(api, await schedulingResources(api)),
    verdicts: (pods) => settle(api, options).then(() => verdicts(api, probe, pods)),
    auditLog: () => readAuditLog(dir),
    reset: () => reset(api),
  };
}

export async function startLab(choices: Partial<LabOptions> = {}): Promise<Lab> {
  const defaults = { controllers: true, holdPods: false, audit: false, provisioner: false, extraUsers: [] };
  const options = { ...defaults, ...choices, version: choices.version ?? labVersion() };
  const cleanUps: (() => unknown)[] = [];
  const stop = async (): Promise<void> => {
    while (cleanUps.length > 0) await cleanUps.pop()?.();
  };
  for (let attempt = 1; ; attempt++) {
    try {
      return { ...(await assemble(options, (cleanUp) => cleanUps.push(cleanUp))), stop };
    } catch (error) {
      await stop();
      if (!lostItsPort(error) || attempt === START_ATTEMPTS) throw error;
    }
  }
}

/** Runs `work` on a lab of its own. */
export async function withLab<T>(choices: Partial<LabOptions>, work: (lab: Lab) => Promise<T>): Promise<T> {
  const lab = await startLab(choices);
  try {
    return await work(lab);
  } finally {
    await lab.stop();
  }
}
