import { expect, test } from "vitest";
import { proxyFromEnvironment } from "./proxy";

test.each([
  ["https://api.corp.example", "", true],
  ["https://api.corp.example", "corp.example", false],
  ["https://api.corp.example", "other.example, .corp.example", false],
  ["https://corp.example", ".corp.example", true],
  ["https://notcorp.example", "corp.example", true],
  ["https://api.corp.example:6443", "corp.example:6443", false],
  ["https://api.corp.example", "corp.example:6443", true],
  ["https://192.0.2.7", "192.0.2.0/24", false],
  ["https://198.51.100.7", "192.0.2.0/24", true],
  ["https://[2001:db8::1]", "2001:db8::/32", false],
  ["https://api.corp.example", "*", false],
  ["https://127.0.0.1:6443", "", false],
  ["http://api.corp.example", "", false],
])("%s with NO_PROXY=%s goes through HTTPS_PROXY: %s", (server, exempt, isProxied) => {
  const proxy = proxyFromEnvironment(new URL(server), { https_proxy: "proxy.example:3128", NO_PROXY: exempt });
  expect(proxy).toBe(isProxied ? "http://proxy.example:3128" : undefined);
});
