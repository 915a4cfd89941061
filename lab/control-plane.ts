import { once } from "node:events";
import fs from "node:fs";
import https from "node:https";
import path from "node:path";
import { text } from "node:stream/consumers";
import { type Client, connect } from "./api";
import { auditFlags } from "./audit";
import { toolchain } from "./binaries";
import { create } from "./create";
import { ADMIN, makeCredentials, writeFile } from "./credentials";
import { type Extender, startExtender } from "./extender";
import { type Daemon, type Flags, freePort, startDaemon } from "./processes";
import { EVENTLESS, eventlessRole, schedulerConfig } from "./scheduler-config";
import { until } from "./until";

export interface ControlPlaneOptions {
  version: string;
  /** Run the workload and volume controllers, and mark bound pods Running. */
  controllers: boolean;
  /** Run no default scheduler, so that unbound pods stay unbound. */
  holdPods: boolean;
  /** Keep an audit log of the API server's requests. */
  audit: boolean;
  /** More users for `kubeconfigFor`. They have no rights until a role is bound to them. */
  extraUsers: string[];
  /** More flags for the API server, such as feature gates. */
  serverFlags?: Flags;
}

export interface ControlPlane {
  client: Client;
  extender: Extender;
  server: string;
  kubeconfig: string;
  kubeconfigFor(userOrToken: string, namespace?: string): string;
  schedulerMetrics(): Promise<string>;
  /** Kills the API server, awaits `whileDown`, and starts it again on the same port and data. */
  restartApiServer(whileDown?: () => Promise<unknown>): Promise<void>;
}

/** Registers something to undo when the lab stops. */
export type Defer = (cleanUp: () => unknown) => void;

const CONTROLLERS = [
  ...["deployment", "replicaset", "statefulset", "daemonset", "job", "cronjob", "disruption"],
  ...["namespace", "garbagecollector", "serviceaccount", "clusterrole-aggregation", "resourcequota"],
  ...["persistentvolume-binder", "pv-protection", "pvc-protection", "ephemeral-volume", "resource-claim-controller"],
];

async function etcdFlags(dir: string, url: string): Promise<Flags> {
  const peer = `http://127.0.0.1:${await freePort()}`;
  return {
    "data-dir": path.join(dir, "etcd"),
    "listen-client-urls": url,
    "advertise-client-urls": url,
    "listen-peer-urls": peer,
    "initial-advertise-peer-urls": peer,
    "initial-cluster": `default=${peer}`,
    "unsafe-no-fsync": true,
    "quota-backend-bytes": 8e9,
  };
}

function apiServerFlags(etcd: string, port: number, controllers: boolean): Flags {
  // Each of these adds a taint, an account or a finalizer that only an absent controller would take care of.
  const unattended = [
    "TaintNodesByCondition",
    "ServiceAccount",
    ...(controllers ? [] : ["StorageObjectInUseProtection"]),
  ];
  return {
    "etcd-servers": etcd,
    "bind-address": "127.0.0.1",
    "advertise-address": "127.0.0.1",
    "secure-port": port,
    "endpoint-reconciler-type": "none",
    "service-cluster-ip-range": "10.96.0.0/16",
    "disable-admission-plugins": unattended.join(),
    "enable-priority-and-fairness": false,
    "allow-privileged": true,
  };
}

function controllerFlags(kubeconfig: string): Flags {
  return {
    kubeconfig,
    controllers: CONTROLLERS.join(),
    "leader-elect": false,
    "secure-port": 0,
    "kube-api-qps": 500,
    "kube-api-burst": 500,
    "pvclaimbinder-sync-period": "2s",
  };
}

async function fetchText(url: string, ca: Buffer): Promise<string> {
  const [response] = await once(https.get(url, { ca, agent: false }), "response");
  return text(response);
}

/** Starts etcd, the API server, the scheduler and perhaps the controller manager, all on loopback. */
export async function startControlPlane(
  dir: string,
  options: ControlPlaneOptions,
  defer: Defer,
): Promise<ControlPlane> {
  const tools = await toolchain(options.version);
  const daemons = new Map<string, Daemon>();
  const start = (program: string, flags: Flags): void => {
    daemons.set(program, startDaemon(tools, dir, program, flags));
  };
  defer(() => Promise.all([...daemons.values()].map((daemon) => daemon.stop())));
  const ready = <T>(what: string, test: () => Promise<T>): Promise<T> =>
    until(what, () => {
      for (const daemon of daemons.values()) daemon.assertRunning();
      return test();
    });

  const [etcdPort, apiPort, metricsPort] = await Promise.all([freePort(), freePort(), freePort()]);
  const [etcd, server] = [`http://127.0.0.1:${etcdPort}`, `https://127.0.0.1:${apiPort}`];
  const credentials = makeCredentials(dir, server, [EVENTLESS, ...options.extraUsers]);
  const kubeconfig = credentials.kubeconfigFor(ADMIN);
  const serverFlags = {
    ...apiServerFlags(etcd, apiPort, options.controllers),
    ...credentials.apiServerFlags,
    ...(options.audit ? auditFlags(dir) : {}),
    ...options.serverFlags,
  };
  start("etcd", await etcdFlags(dir, etcd));
  start("kube-apiserver", serverFlags);
  // The key is written after the certificate, which is therefore whole by then.
  await ready("the API server's certificate", () => fs.promises.stat(credentials.privateKey));
  const ca = fs.readFileSync(credentials.certificate);
  const client = connect(server, ca, credentials.tokenOf(ADMIN));
  defer(client.close);
  await ready("the API server", () => client.api("GET", "/readyz"));
  await ready("the default namespace", () => client.api("GET", "/api/v1/namespaces/default"));

  const extender = await startExtender();
  defer(extender.close);
  // When pods are held, the scheduler's only events would be about probes, and storing them is a waste.
  if (options.holdPods) await create(client.api, eventlessRole());
  const schedulerKubeconfig = options.holdPods ? credentials.kubeconfigFor(EVENTLESS) : kubeconfig;
  start("kube-scheduler", {
    config: writeFile(dir, "scheduler.json", schedulerConfig(schedulerKubeconfig, extender.url, options.holdPods)),
    "bind-address": "127.0.0.1",
    "secure-port": metricsPort,
    "authorization-always-allow-paths": "/metrics",
    "tls-cert-file": credentials.certificate,
    "tls-private-key-file": credentials.privateKey,
  });
  const schedulerMetrics = (): Promise<string> => fetchText(`https://127.0.0.1:${metricsPort}/metrics`, ca);
  if (options.controllers) {
    start("kube-controller-manager", controllerFlags(kubeconfig));
    await ready("the controllers", () => client.api("GET", "/api/v1/namespaces/default/serviceaccounts/default"));
  }
  await ready("the scheduler", schedulerMetrics);

  async function restartApiServer(whileDown?: () => Promise<unknown>): Promise<void> {
    await daemons.get("kube-apiserver")?.stop();
    await whileDown?.();
    start("kube-apiserver", serverFlags);
    await ready("the restarted API server", () => client.api("GET", "/readyz"));
  }

  const { kubeconfigFor } = credentials;
  return { client, extender, server, kubeconfig, kubeconfigFor, schedulerMetrics, restartApiServer };
}
