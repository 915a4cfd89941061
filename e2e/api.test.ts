import fs from "node:fs";
import path from "node:path";
import { afterAll, expect, it } from "vitest";
import * as z from "zod";
import { get } from "./support/http";
import { runPodfit, servePodfit } from "./support/podfit";

const { url, stop } = await servePodfit(["--demo"]);
afterAll(stop);

const MANIFEST =
  "kind: Pod\napiVersion: v1\nmetadata: {name: big}\nspec: {containers: [{name: c, image: i, resources: {requests: {cpu: 900}}}]}";
const openApi = await (await fetch(`${url}/api/openapi.json`)).json();

function schemaOf(route) {
  const [{ responses }] = Object.values(openApi.paths[route.split("?")[0]]);
  const whole = { ...responses[200].content["application/json"].schema, $defs: openApi.components.schemas };
  return z.fromJSONSchema(JSON.parse(JSON.stringify(whole).replaceAll("#/components/schemas/", "#/$defs/")));
}

it("serves the OpenAPI file that the docs hold", async () => {
  const file = path.join(import.meta.dirname, "../docs/openapi.json");
  expect(JSON.parse(fs.readFileSync(file, "utf8")), "Save GET /api/openapi.json as docs/openapi.json").toEqual(openApi);
});

it.each([
  ["/api/report?pod=ml/embedder&nodes=1", "explain ml/embedder --nodes"],
  ["/api/pin?pod=shop/cart&pool=memory&preferred", "pin shop/cart --pool memory --preferred"],
  [
    "/api/whatif?change=remove-pool:payments&change=add-nodes:memory=1&fixes=0",
    "whatif --remove-pool payments --add-nodes memory=1 --no-fixes",
  ],
  ["/api/check?namespace=shop", "check -f - -n shop", MANIFEST],
])("answers %s as the command does, and as its schema says", async (route, command, body) => {
  const response = await fetch(url + route, body && { method: "POST", body });
  const { exitCode = 0, ...report } = schemaOf(route).parse(await response.json());
  const { code, stdout } = await runPodfit([...command.split(" "), "--demo", "-o", "json"], { input: body });
  const gist = ({ pods, workloads }) =>
    [...pods, ...workloads].map(({ name, verdict, summary, fixes }) => [
      name,
      verdict,
      summary,
      fixes.map(({ title }) => title),
    ]);
  expect(gist(report).length).toBeGreaterThan(0);
  expect([exitCode, gist(report)]).toEqual([code, gist(JSON.parse(stdout))]);
});

it("pins a whole release", async () => {
  const route = "/api/pin?release=argocd/argocd&pool=tools";
  const { releases } = schemaOf(route).parse(await (await fetch(url + route)).json()) as { releases: object[] };
  expect(releases).toMatchObject([{ name: "argocd", fixes: [{ format: "helm-values", verified: true }] }]);
});

it("serves the history, for one workload or one time", async () => {
  const ask = async (search) =>
    schemaOf("/api/history").parse(await (await fetch(`${url}/api/history?${search}`)).json());
  const [episode, ...others] = (await ask("workload=shop/orders")).episodes;
  expect([episode.cause, episode.changes[0].kind, others]).toEqual(["untolerated", "Node", []]);
  expect((await ask(`at=${episode.start}`)).episodes.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["orders", "catalog"]),
  );
  expect((await ask("at=1m")).episodes.map(({ name }) => name)).not.toContain("orders");
});

it.each([
  ["/api/pin?pod=shop/cart", 400, /pool/],
  ["/api/pin?pool=tools", 400, /either pod or release/],
  ["/api/whatif?change=explode:all", 400, /explode/],
  ["/api/history?since=yesterday", 400, /not a time/],
  ["/api/check", 405, /POST/],
])("refuses %s with its cause", async (route, status, cause) => {
  expect(await get(url + route)).toMatchObject({ status, body: expect.stringMatching(cause) });
});

it("guards its metrics like any route", async () => {
  expect((await get(`${url}/metrics`, { host: "elsewhere.test" })).status).toBe(403);
  expect((await get(`${url}/metrics`)).body).toContain(
    'podfit_pending_pods{namespace="ml",workload="embedder",cause="untolerated",actor=',
  );
});

it("audits as the command does", async () => {
  const { findings, exitCode } = schemaOf("/api/audit").parse(
    await (await fetch(`${url}/api/audit?rule=drain&fixes=0`)).json(),
  );
  const { code, stdout } = await runPodfit(["audit", "--demo", "--rule=drain", "--no-fixes", "-o", "json"]);
  expect([exitCode, findings]).toEqual([code, JSON.parse(stdout).findings]);
  expect((await get(`${url}/metrics`)).body).toContain('podfit_audit_findings{rule="drain"');
});
