import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { scenarioFolder } from "@/lab/scenarios";
import { until } from "@/lab/until";
import { get, listen } from "./support/http";
import { runPodfit, servePodfit } from "./support/podfit";
import { scratchFile, scratchServer } from "./support/scratch";

const DUMP = path.join(scenarioFolder("reports/cpu-unit-typo"), "dump.json");
const TOKEN = "a-token-that-is-long-enough";

/** For the tests that need no server of their own. */
const demo = await servePodfit(["--demo"]);
afterAll(demo.stop);

function post(url, body, headers = {}) {
  return fetch(url, { method: "POST", body: body instanceof FormData ? body : JSON.stringify(body), headers });
}

function upload(name, content) {
  const form = new FormData();
  form.append("file", new File([content], name));
  return form;
}

const cookieOf = (response) => ({ cookie: response.headers.get("set-cookie").split(";")[0] });
const reportAt = async (url, headers) => JSON.parse((await get(`${url}/api/report?fixes=0`, headers)).body);

/** An API server that refuses everybody, and a kubeconfig with two contexts for it. */
async function refusingCluster() {
  const server = createServer((_, response) => response.writeHead(401).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { port } = server.address();
  const kubeconfig = scratchFile("kubeconfig", {
    "current-context": "first",
    clusters: [{ name: "c", cluster: { server: `http://127.0.0.1:${port}`, "insecure-skip-tls-verify": true } }],
    users: [{ name: "u", user: { token: "planted-credential" } }],
    contexts: ["first", "second"].map((name) => ({ name, context: { cluster: "c", user: "u" } })),
  });
  return { port, kubeconfig };
}

describe("routes", () => {
  it("gives the same report as the command", async () => {
    const source = ["--from", DUMP, "--complete"];
    const { url } = await scratchServer(source);
    const printed = JSON.parse((await runPodfit(["explain", ...source, "--nodes", "-o", "json"])).stdout);
    expect((await get(`${url}/api/health`)).status).toBe(200);
    expect(JSON.parse((await get(`${url}/api/report?nodes=1`)).body).pods).toEqual(printed.pods);
    const [{ namespace, name }] = printed.pods;
    expect(JSON.parse((await get(`${url}/api/report?pod=${namespace}/${name}`)).body).pods).toMatchObject([{ name }]);
  });

  it("answers a bad request with its cause", async () => {
    const { url } = demo;
    const replies = [
      [await fetch(`${url}/api/report?pod=shop/nothing-like-it`), 404, /no pod or workload/],
      [await fetch(`${url}/api/report?nodes=maybe`), 400, /nodes=1/],
      [await post(`${url}/api/query/constructor`, {}), 404, /no query named/],
      [await post(`${url}/api/query/matrixLayout`, { whatIf: 7 }), 400, /whatIf/],
      [await fetch(`${url}/api/query/matrixLayout`, { method: "POST", body: "{" }), 400, /not JSON/],
    ];
    for (const [reply, status, message] of replies) {
      expect({ status: reply.status, ...(await reply.json()) }).toEqual({
        status,
        error: expect.stringMatching(message),
      });
    }
  });
});

describe("guard", () => {
  it("refuses a foreign Host or Origin on pages, assets and routes", async () => {
    const { url } = demo;
    const [asset] = /\/_next\/static\/[^"]+\.js/.exec((await get(url)).body);
    for (const route of ["/", asset, "/api/report", "/api/events", "/api/health"]) {
      expect((await get(url + route, { host: "other.test" })).status, route).toBe(403);
      expect((await get(url + route, { origin: "http://other.test" })).status, route).toBe(403);
    }
  });

  it.each(["/", "/no-such-page"])("lets only its own scripts run on %s", async (route) => {
    const { url } = demo;
    const { headers, body } = await get(url + route);
    const policy = headers["content-security-policy"];
    const [, nonce] = /script-src 'self' 'nonce-([^']+)';/.exec(policy);
    const scripts = body.match(/<script[^>]*>/g);
    expect(scripts.filter((tag) => !tag.includes(`nonce="${nonce}"`) && !tag.includes('src="/'))).toEqual([]);
    expect(policy).toContain("default-src 'none'");
    expect((await get(url + route)).headers["content-security-policy"]).not.toContain(nonce);
  });

  it("makes up a token for any address but loopback, and prints it once", async () => {
    const { url, output } = await scratchServer(["--demo", "--host", "0.0.0.0"]);
    expect((await get(`${url}/api/report`)).status).toBe(401);
    expect(await get(`${url}/api/health`)).toMatchObject({ status: 200, body: '{"ok":true}' });
    const signIn = await get(/http\S+/.exec(output.stdout)[0]);
    expect(signIn.headers.location).toBe("/");
    expect((await get(url, { cookie: signIn.headers["set-cookie"][0].split(";")[0] })).status).toBe(200);
  });

  it("never prints a token that it was given", async () => {
    const { url, output } = await scratchServer(["--demo", "--host", "0.0.0.0"], { env: { PODFIT_TOKEN: TOKEN } });
    expect((await get(`${url}/api/report?pod=ml/embedder&fixes=0`, { authorization: `Bearer ${TOKEN}` })).status).toBe(
      200,
    );
    expect(output.stdout + output.stderr).not.toContain(TOKEN);
  });
});

describe("sources", () => {
  it("runs without a cluster, and opens the demo for the browser that asks", async () => {
    const { url, output } = await scratchServer([]);
    expect(output.stderr).toMatch(/--demo.*--from|--from.*--demo/s);
    expect(await get(`${url}/api/health`)).toMatchObject({ status: 503, body: expect.stringMatching(/kubeconfig/) });
    const browser = cookieOf(await post(`${url}/api/source`, { type: "demo" }));
    expect((await reportAt(url, browser)).pods.length).toBeGreaterThan(0);
    expect((await get(`${url}/api/report`)).status).toBe(503);
  });

  it("shows uploaded files to their owner alone, and keeps them when the next are broken", async () => {
    const { url } = demo;
    const before = await reportAt(url);
    const browser = cookieOf(await post(`${url}/api/source/files`, upload("dump.json", fs.readFileSync(DUMP))));
    const own = await reportAt(url, browser);
    expect(own.pools).not.toEqual(before.pools);
    expect((await reportAt(url)).pools).toEqual(before.pools);

    const broken = await post(`${url}/api/source/files`, upload("cut.json", '{"items": [{'), browser);
    expect((await broken.json()).error).toContain("cut.json");
    expect((await reportAt(url, browser)).pools).toEqual(own.pools);

    const back = cookieOf(await post(`${url}/api/source`, { type: "home" }, browser));
    expect((await reportAt(url, back)).pools).toEqual(before.pools);
  });

  it("switches to a context by name, and never to a path or an address", async () => {
    const { kubeconfig, port } = await refusingCluster();
    const { url } = await scratchServer(["--kubeconfig", kubeconfig]);
    const forbidden = [
      { type: "files", from: [DUMP] },
      { type: "demo", from: [DUMP] },
      { type: "context", name: "second", kubeconfig },
      { type: "context", name: `http://127.0.0.1:${port}` },
    ];
    for (const choice of forbidden) expect((await post(`${url}/api/source`, choice)).ok).toBe(false);
    const { heard } = await listen(url, cookieOf(await post(`${url}/api/source`, { type: "context", name: "second" })));
    await until("the second context's failure", () => heard.at(-1).state === "failed");
    expect(heard.at(-1)).toMatchObject({ name: "second", homeName: "first", switched: true });
    expect(JSON.stringify(heard)).not.toContain("planted-credential");
  });

  it("offers no other context when it is shared", async () => {
    const { kubeconfig } = await refusingCluster();
    const { url } = await scratchServer(["--kubeconfig", kubeconfig, "--auth-proxy"]);
    expect((await listen(url)).heard[0].contexts).toEqual([]);
    expect((await post(`${url}/api/source`, { type: "context", name: "second" })).status).toBe(404);
  });
});

describe("starting and stopping", () => {
  it("ends with one message for a port in use, an unknown context or a broken file", async () => {
    const { kubeconfig, port } = await refusingCluster();
    const cases = [
      [["--demo", "--port", String(port)], /already in use.*--port/],
      [["--port", "0", "--kubeconfig", kubeconfig, "--context", "third"], /third/],
      [["--port", "0", "--from", scratchFile("cut.json", '{"items": [{')], /cut\.json/],
    ];
    for (const [args, message] of cases) {
      const { code, stderr } = await runPodfit(["--no-open", ...args]);
      expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(message) });
      expect(stderr.trim().split("\n")).toHaveLength(1);
    }
  });

  it("reads standard input", async () => {
    const { url } = await scratchServer(["--from", "-", "--complete"], { input: fs.readFileSync(DUMP) });
    expect((await reportAt(url)).pods.length).toBeGreaterThan(0);
  });

  it.each(["SIGINT", "SIGTERM"])("ends on %s while a page listens", async (signal) => {
    const { url, child, ended } = await scratchServer(["--demo"]);
    await listen(url);
    child.kill(signal);
    expect((await ended).stderr).not.toMatch(/error/i);
    await expect(get(url)).rejects.toThrow("ECONNREFUSED");
  });
});
