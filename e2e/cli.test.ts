import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { describe, expect, it } from "vitest";
import { scenarioFolder } from "@/lab/scenarios";
import { launch, runPodfit } from "./support/podfit";
import { scratchFile, scratchFolder } from "./support/scratch";

const DUMP = path.join(scenarioFolder("reports/cpu-unit-typo"), "dump.json");

function node(name, pool, spec = {}) {
  const status = {
    allocatable: { cpu: "4", memory: "8Gi", pods: "110" },
    conditions: [{ type: "Ready", status: "True" }],
  };
  return { apiVersion: "v1", kind: "Node", metadata: { name, labels: { pool } }, spec, status };
}

function pod(name, cpu, spec = {}) {
  const containers = [{ name: "app", image: "app", resources: { requests: { cpu } } }];
  const status = { phase: spec.nodeName ? "Running" : "Pending" };
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, namespace: "shop" },
    spec: { containers, ...spec },
    status,
  };
}

function from(...items) {
  return ["--from", scratchFile("dump.json", { apiVersion: "v1", kind: "List", items }), "--pool-label", "pool"];
}

async function reportOf(args, options?) {
  const { code, stdout, stderr } = await runPodfit([...args, "-o", "json"], options);
  expect(stderr).toBe("");
  return { code, ...JSON.parse(stdout) };
}

describe("explain", () => {
  it("narrows the rows with -n, wherever the flag stands", async () => {
    const all = await reportOf(["explain", "--demo", "--no-fixes"]);
    const shop = await reportOf(["--demo", "-n", "shop", "explain", "--no-fixes"]);
    expect(shop.pods.length).toBeGreaterThan(0);
    expect(shop.pods).toEqual(all.pods.filter(({ namespace }) => namespace === "shop"));
    expect(all.pods.flatMap(({ fixes }) => fixes)).toEqual([]);
  });

  it("prints the cause and a command that can be pasted, and colour only when asked", async () => {
    const args = ["explain", "--from", DUMP, "--complete"];
    const [{ summary, fixes }] = (await reportOf(args)).pods;
    const { code, stdout } = await runPodfit(args);
    expect(code).toBe(0);
    expect(stdout).toContain(summary);
    expect(stdout).toContain(`\n${fixes[0].command.trimEnd()}\n`);
    const coloured = (await runPodfit(args, { env: { FORCE_COLOR: "1" } })).stdout;
    expect(coloured).not.toBe(stdout);
    expect(stripVTControlCharacters(coloured).replace(/ +$/gm, "")).toBe(stdout.replace(/ +$/gm, ""));
    expect((await runPodfit(args, { env: { FORCE_COLOR: "1", NO_COLOR: "1" } })).stdout).toBe(stdout);
  });

  it.each(["text", "json", "markdown"])("prints no control character from the cluster as %s", async (format) => {
    const odd = "\u001b]0;title\u0007\u009b2J\r\u202e";
    const cluster = from(
      node(`n${odd}`, `p${odd}`, { taints: [{ key: `k${odd}`, effect: "NoSchedule" }] }),
      pod(`web${odd}`, "1"),
    );
    const { code, stdout, stderr } = await runPodfit(["explain", ...cluster, "--complete", "--nodes", "-o", format]);
    expect(code).toBe(0);
    expect(stdout).toContain("title");
    expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  });

  it("writes all of a large report to a pipe, and stays quiet when the reader leaves", async () => {
    const pods = Array.from({ length: 3000 }, (_, index) => pod(`web-${index}`, "9"));
    const args = ["explain", ...from(node("a", "general"), ...pods), "--complete", "--no-fixes"];
    expect((await reportOf(args)).pods).toHaveLength(3000);
    const { child, ended } = launch([...args, "-o", "json"]);
    await once(child.stdout, "data");
    child.stdout.destroy();
    expect(await ended).toMatchObject({ code: 0, stderr: "" });
  });
});

describe("the other commands", () => {
  const twoPools = (cpu) => [
    node("a", "general"),
    node("b", "spare"),
    pod("web", cpu, { nodeName: "a" }),
    pod("db", "2", { nodeName: "b" }),
  ];

  it("pin reports one pod, confined or only drawn to the pool", async () => {
    const args = ["pin", "shop/web", "--pool", "spare", ...from(...twoPools("1")), "--complete"];
    expect((await reportOf(args)).pods).toMatchObject([{ name: "web" }]);
    expect((await reportOf(args)).pods[0].fixes[0]).toMatchObject({ verified: true, poolsAfter: ["spare"] });
    expect((await reportOf([...args, "--preferred"])).pods[0].fixes[0].yaml).toContain("preferredDuringScheduling");
  });

  it("whatif exits 1 when a pod has nowhere to go, 0 once it has, and 3 when that is unknown", async () => {
    const drain = ["whatif", "--drain", "a", ...from(...twoPools("3")), "--complete"];
    expect(await reportOf(drain)).toMatchObject({ code: 1, pods: [{ name: "web", verdict: "blocked" }] });
    expect(await runPodfit(drain)).toMatchObject({ code: 1, stdout: expect.stringContaining("shop/web") });
    expect(await reportOf([...drain, "--add-nodes", "spare=1"])).toMatchObject({
      code: 0,
      pods: [{ verdict: "fits" }],
    });
    const volumes = [{ name: "data", persistentVolumeClaim: { claimName: "unread" } }];
    const partial = from(node("a", "general"), node("b", "spare"), pod("web", "1", { nodeName: "a", volumes }));
    expect((await reportOf(["whatif", "--drain", "a", ...partial])).code).toBe(3);
  });

  it.each(["saved.json", "saved.json.gz"])("snapshot saves %s, which reopens with the same entries", async (name) => {
    const file = path.join(scratchFolder(), name);
    expect((await runPodfit(["snapshot", "--from", DUMP, "--complete", "-o", file])).code).toBe(0);
    const original = await reportOf(["explain", "--from", "-", "--complete"], { input: fs.readFileSync(DUMP) });
    expect((await reportOf(["explain", "--from", file])).pods).toEqual(original.pods);
    expect(fs.readdirSync(path.dirname(file))).toEqual([name]);
  });

  it("decode reads its arguments or standard input, with no cluster", async () => {
    const message = "0/3 nodes are available: 3 Insufficient cpu.";
    expect((await reportOf(["decode", message])).messages).toMatchObject([{ total: 3, reasons: [{ count: 3 }] }]);
    expect((await runPodfit(["decode"], { input: message })).stdout).toContain("3 Insufficient cpu");
  });
});

it.each([
  [["explain"], /no kubeconfig.*--demo.*--from/],
  [["explian"], /no command "explian".*explain/],
  [["explain", "--demo", "--nope"], /unknown option '--nope'/],
  [["explain", "--demo", "-o", "yaml"], /text, json, markdown/],
  [["explain", "--demo", "--kube-version", "latest"], /1\.34\.3/],
  [["explain", "--demo", "--from", DUMP], /--demo/],
  [["explain", "--from", "no-such-file"], /no-such-file does not exist/],
  [["explain", "--from", "-"], /Standard input is empty/],
  [["explain", "--demo", "shop/nothing-like-it"], /no pod or workload/],
  [["pin", "--demo", "shop/checkout"], /--pool/],
  [["whatif", "--demo"], /Name a change/],
  [["whatif", "--demo", "--add-nodes", "general=many"], /whole number/],
  [["whatif", "--demo", "--remove-pool", "genral"], /Did you mean general/],
  [["check", "--demo", "-f", "no-such-file"], /no-such-file does not exist/],
  [["check", "--from", "-", "-f", "-"], /only once/],
  [["snapshot", "--demo", "-o", "no/such/folder.json"], /folder does not exist/],
  [["decode", "hello"], /kubectl describe pod/],
  [["--demo", "--port", "http"], /0 to 65535/],
])("podfit %j ends with one message and exit 2", async (args, message) => {
  const { code, stdout, stderr } = await runPodfit(args);
  expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  expect(stderr.trim().split("\n").length).toBeLessThanOrEqual(2);
});
