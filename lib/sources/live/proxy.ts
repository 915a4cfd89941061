import { BlockList, isIP } from "node:net";

type Environment = Record<string, string | undefined>;

function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, "");
}

export function isLoopback(server: URL): boolean {
  return /^(?:localhost|127\.\d+\.\d+\.\d+|::1)$/.test(hostOf(server));
}

function inRange(host: string, network: string, prefix: number): boolean {
  const family = isIP(network) === 6 ? "ipv6" : "ipv4";
  if (isIP(host) === 0 || isIP(host) !== isIP(network) || !(prefix <= (family === "ipv6" ? 128 : 32))) return false;
  const range = new BlockList();
  range.addSubnet(network, prefix, family);
  return range.check(host, family);
}

function isExempt(server: URL, rule: string): boolean {
  const host = hostOf(server);
  if (rule === "*" || rule === host) return true;
  const [, network, prefix] = /^(.+)\/(\d+)$/.exec(rule) ?? [];
  if (network) return inRange(host, network, Number(prefix));
  const [, name = rule, port] = /^\[?(.+?)\]?:(\d+)$/.exec(rule) ?? [];
  if (port && port !== (server.port || (server.protocol === "http:" ? "80" : "443"))) return false;
  return host === name || host.endsWith(name.replace(/^\*?\.?/, "."));
}

/** The proxy that kubectl would take from `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. */
export function proxyFromEnvironment(server: URL, env: Environment): string | undefined {
  const read = (name: string): string | undefined => env[name] || env[name.toLowerCase()];
  const proxy = read(server.protocol === "http:" ? "HTTP_PROXY" : "HTTPS_PROXY");
  const rules =
    read("NO_PROXY")
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  if (!proxy || isLoopback(server) || rules.some((rule) => isExempt(server, rule))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}
