import { existsSync, readFileSync } from "node:fs";
import { isIPv6 } from "node:net";
import { homedir } from "node:os";
import path from "node:path";
import { decodeBuffer } from "encoding-sniffer";
import * as z from "zod";
import { UserError } from "@/lib/base/errors";
import type { KubectlAccess } from "@/lib/cluster/cluster";
import { parseYaml, yamlFault } from "@/lib/k8s/yaml";
import { unreadable } from "../files/inputs";

export interface KubeconfigOptions {
  kubeconfig?: string;
  context?: string;
  /** Where `KUBECONFIG`, the home folder and proxies are read from. */
  env?: Record<string, string | undefined>;
}

const optional = <Schema extends z.ZodType>(schema: Schema) =>
  schema.nullish().transform((value) => value || undefined);
const text = optional(z.coerce.string());
const flag = optional(z.boolean());
const texts = optional(z.array(z.coerce.string()));

const execSchema = z.object({
  command: z.string(),
  args: texts,
  env: optional(z.array(z.object({ name: z.string(), value: text }))),
  apiVersion: text,
  installHint: text,
  provideClusterInfo: flag,
});

/** File names in a kubeconfig are relative to its own folder. */
function schemaIn(folder: string) {
  const file = text.transform((name) => name && path.resolve(folder, name));
  const name = z.coerce.string();
  const cluster = z.object({
    server: text,
    "certificate-authority": file,
    "certificate-authority-data": text,
    "insecure-skip-tls-verify": flag,
    "tls-server-name": text,
    "proxy-url": text,
    "disable-compression": flag,
    extensions: optional(z.array(z.object({ name, extension: z.unknown().optional() }))),
  });
  const command = z.string().transform((given) => (/[/\\]/.test(given) ? path.resolve(folder, given) : given));
  const user = z.object({
    "client-certificate": file,
    "client-certificate-data": text,
    "client-key": file,
    "client-key-data": text,
    token: text,
    tokenFile: file,
    username: text,
    password: text,
    as: text,
    "as-uid": text,
    "as-groups": texts,
    "auth-provider": optional(z.looseObject({ name: z.string() })),
    exec: optional(execSchema.extend({ command })),
  });
  const context = z.object({ cluster: text, user: text, namespace: text });
  return z.object({
    "current-context": text,
    clusters: optional(z.array(z.object({ name, cluster: optional(cluster) }))),
    users: optional(z.array(z.object({ name, user: optional(user) }))),
    contexts: optional(z.array(z.object({ name, context: optional(context) }))),
  });
}

type Kubeconfig = z.infer<ReturnType<typeof schemaIn>>;
type Entry<List extends "clusters" | "users"> = NonNullable<Kubeconfig[List]>[number];
export type ExecPlugin = z.infer<typeof execSchema>;

/** One context, with its cluster and user looked up. */
export interface Target {
  context: string;
  namespace: string;
  isInCluster?: boolean;
  server: URL;
  cluster: Partial<NonNullable<Entry<"clusters">["cluster"]>>;
  user: Partial<NonNullable<Entry<"users">["user"]>>;
}

const SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";
const OTHER_WAYS = "try podfit --demo, or open a saved dump with --from FILE";

function readKubeconfig(file: string): Kubeconfig {
  const broken = (cause: string): UserError => new UserError(`${file} is not a valid kubeconfig: ${cause}.`);
  try {
    const content = decodeBuffer(readFileSync(file), { transportLayerEncodingLabel: "utf-8" });
    const raw = /^\s*[^\s#]/m.test(content) ? parseYaml(content) : {};
    return schemaIn(path.dirname(path.resolve(file))).parse(raw ?? {});
  } catch (error) {
    // The parsers' own messages quote the file, credentials included.
    const fault = yamlFault(error);
    if (fault) throw broken(`mend the YAML at line ${fault.line + 1}`);
    if (!(error instanceof z.ZodError)) throw unreadable(`The kubeconfig ${file}`, error);
    throw broken(`check ${error.issues[0]?.path.join(".") || "that it is the right file"}`);
  }
}

/** Windows has three candidates for the home folder, and kubectl takes the first that holds a kubeconfig. */
export function usualKubeconfig(env: NonNullable<KubeconfigOptions["env"]>, platform = process.platform): string {
  const { HOME, HOMEDRIVE, HOMEPATH, USERPROFILE } = env;
  const onWindows = platform === "win32" ? [HOMEDRIVE && HOMEPATH && HOMEDRIVE + HOMEPATH, USERPROFILE] : [];
  const inHome = (home: string): string => path.join(home, ".kube", "config");
  const files = [HOME, ...onWindows].flatMap((home) => (home ? inHome(home) : []));
  return files.find(existsSync) ?? files[0] ?? inHome(homedir());
}

function candidateFiles({ kubeconfig, env = process.env }: KubeconfigOptions): string[] {
  if (kubeconfig) return [kubeconfig];
  const listed = env.KUBECONFIG?.split(path.delimiter).filter(Boolean) ?? [];
  return listed.length > 0 ? listed : [usualKubeconfig(env)];
}

/** As in kubectl, a missing file of `KUBECONFIG` is passed over, and the first file to define a name wins. */
function readAll(options: KubeconfigOptions): Kubeconfig[] {
  return candidateFiles(options).flatMap((file) =>
    options.kubeconfig || existsSync(file) ? readKubeconfig(file) : [],
  );
}

export function contextNames(options: KubeconfigOptions): string[] {
  return [...new Set(readAll(options).flatMap(({ contexts = [] }) => contexts.map(({ name }) => name)))].sort();
}

export function currentContextName(options: KubeconfigOptions): string | undefined {
  return currentContext(readAll(options));
}

/** The context is always named, since the current one may have changed by the time that a command is run. */
export function accessFor(
  options: KubeconfigOptions,
  { context, isInCluster }: Pick<Target, "context" | "isInCluster">,
): KubectlAccess {
  const usual = candidateFiles({ env: options.env }).map((file) => path.resolve(file));
  const kubeconfig = options.kubeconfig && path.resolve(options.kubeconfig);
  return {
    context: isInCluster ? undefined : context,
    kubeconfig: kubeconfig === usual.join() ? undefined : kubeconfig,
  };
}

function currentContext(files: Kubeconfig[]): string | undefined {
  return files.find((file) => file["current-context"])?.["current-context"];
}

function inCluster({ env = process.env }: KubeconfigOptions): Target | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = "443" } = env;
  if (!host || !existsSync(`${SERVICE_ACCOUNT}/token`)) return undefined;
  return {
    context: "in-cluster",
    isInCluster: true,
    namespace: readFileSync(`${SERVICE_ACCOUNT}/namespace`, "utf8").trim(),
    server: new URL(`https://${isIPv6(host) ? `[${host}]` : host}:${port}`),
    cluster: { "certificate-authority": `${SERVICE_ACCOUNT}/ca.crt` },
    user: { tokenFile: `${SERVICE_ACCOUNT}/token` },
  };
}

function noSuchContext(options: KubeconfigOptions, name: string | undefined): UserError {
  const names = contextNames(options);
  const where = candidateFiles(options).join(", ");
  if (names.length === 0) {
    const lacking = name === undefined ? "" : `, so there is no context "${name}"`;
    return new UserError(
      `There is no kubeconfig with a cluster in it at ${where}${lacking}. Give one with --kubeconfig, ${OTHER_WAYS}.`,
    );
  }
  const cause = name === undefined ? "has no current context" : `has no context "${name}"`;
  const choices = names.slice(0, 12).join(", ") + (names.length > 12 ? ", ..." : "");
  return new UserError(`The kubeconfig (${where}) ${cause}. Choose one with --context: ${choices}.`);
}

function serverUrl(context: string, server: string | undefined): URL {
  const address = server?.includes("://") ? server : `https://${server}`;
  if (server && /^https?:/.test(address) && URL.canParse(address)) return new URL(address);
  throw new UserError(
    `The context "${context}" names no cluster with a valid server address. Mend the kubeconfig, or choose another --context.`,
  );
}

export function findTarget(options: KubeconfigOptions): Target {
  const files = readAll(options);
  const name = options.context ?? currentContext(files);
  const context = files.flatMap(({ contexts = [] }) => contexts).find((entry) => entry.name === name)?.context;
  if (name === undefined || !context) {
    const fallback = files.length === 0 && name === undefined ? inCluster(options) : undefined;
    if (fallback) return fallback;
    throw noSuchContext(options, name);
  }
  const cluster = files.flatMap(({ clusters = [] }) => clusters).find((entry) => entry.name === context.cluster);
  const user = files.flatMap(({ users = [] }) => users).find((entry) => entry.name === context.user);
  return {
    context: name,
    namespace: context.namespace ?? "default",
    server: serverUrl(name, cluster?.cluster?.server),
    cluster: cluster?.cluster ?? {},
    user: user?.user ?? {},
  };
}
