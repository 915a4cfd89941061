import fs from "node:fs";
import { expect, type Page } from "@playwright/test";
import { namespace } from "@/lib/k8s/builders/objects";
import { daemonSet, deployment } from "@/lib/k8s/builders/workloads";
import { nodesOf, poolObjects } from "@/lib/sources/demo/pools";
import { drop, dumpFile, explanation, matrixCell, matrixRow, settled } from "./support/dashboard";
import { expectAccessible } from "./support/page-checks";
import { test } from "./support/test";

const now = new Date();
const NODES = poolObjects(now).filter(({ kind }) => kind === "Node");
const HEALTHY = [...NODES, namespace("shop"), ...deployment(now, "shop/web", { on: nodesOf("general", 0, 1) })];
const STUCK = deployment(now, "shop/giant", { requests: { cpu: "500" }, pending: 1 });
const MESSAGE = "0/3 nodes are available: 3 Insufficient cpu.";

function paste(page: Page, text: string) {
  return page.evaluate((pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

test("with no cluster, the page offers files and the demo", async ({ page, serve }) => {
  await page.goto((await serve([])).url);
  await expect(page.getByRole("main")).toContainText("kubeconfig");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Open the demo" }).click();
  await expect(page.getByRole("grid")).toBeVisible();

  await page.getByRole("button", { name: /^Cluster:/ }).click();
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("menuitem", { name: /Open a dump/ }).click();
  await (await choosing).setFiles(dumpFile("mine.json", [...HEALTHY, ...STUCK]));
  await expect(page.getByRole("grid").getByRole("rowheader")).toHaveText([/giant/]);
  await expect(page.getByRole("banner")).toContainText("mine.json");
});

test("a healthy cluster shows how full its pools are", async ({ page, serve }) => {
  await page.goto((await serve(["--complete", "--from", dumpFile("healthy.json", HEALTHY)])).url);
  await expect(page.getByRole("heading", { name: "Nothing is waiting" })).toBeVisible();
  const pool = page.getByRole("button", { name: /^general 9 nodes/ });
  await expect(pool).toContainText(/CPU\d+%/);
  await expectAccessible(page);
  await pool.click();
  await expect(page.getByRole("region", { name: "Pool", exact: true })).toContainText("general");
});

test("nodes without pods are not called healthy", async ({ page, serve }) => {
  await page.goto((await serve(["--from", dumpFile("nodes.json", NODES)])).url);
  await expect(page.getByRole("heading", { name: "Nothing found in what could be read" })).toBeVisible();
  await expectAccessible(page);
});

test("pods without their workloads do not prove that none lacks pods", async ({ page, serve }) => {
  const podsAndNodes = HEALTHY.filter(({ kind }) => kind === "Pod" || kind === "Node");
  await page.goto((await serve(["--from", dumpFile("pods.json", podsAndNodes)])).url);
  await expect(page.getByRole("main")).toContainText(
    /Not all workloads were read|does not show that the cluster is healthy/,
  );
  await expect(page.getByRole("main")).not.toContainText("No workload lacks its pods");
});

test("a Kubernetes newer than podfit knows is pointed out", async ({ page, serve }) => {
  await page.goto((await serve(["--from", dumpFile("healthy.json", HEALTHY), "--kube-version", "1.99.0"])).url);
  await expect(page.getByRole("main")).toContainText(/1\.99.*newer|newer.*1\.99/);
});

test("dropped and pasted things open, and a broken file loses nothing", async ({ page, expectedErrors }) => {
  expectedErrors.push(/status of 4\d\d/);
  await page.goto("/?ns=ml");
  await settled(page);
  await drop(page, "broken.json", '{"apiVersion": "v1", "items": [');
  await expect(page.getByRole("alert").filter({ hasText: "broken.json" })).toBeVisible();
  await expect(matrixRow(page, "embedder")).toBeVisible();
  await expectAccessible(page);

  await drop(page, "dump.json", JSON.stringify({ apiVersion: "v1", kind: "List", items: [...HEALTHY, ...STUCK] }));
  await expect(matrixRow(page, "giant")).toBeVisible();
  await paste(page, JSON.stringify(deployment(now, "shop/pasted", { pending: 1 })[2]));
  await page.getByRole("button", { name: "Add to the open files" }).click();
  await expect(matrixRow(page, "pasted")).toBeVisible();
  await expect(matrixRow(page, "giant")).toBeVisible();
  await paste(page, "a stray word");
  await paste(page, MESSAGE);
  await expect(page.getByRole("grid")).toBeVisible();
  await page.getByRole("button", { name: "Decode it" }).click();
  await expect(page).toHaveURL(/\/decode/);
  await expect(page.getByRole("textbox")).toHaveValue(MESSAGE);
});

test("a second dropped file is added to the first", async ({ page, serve }) => {
  await page.goto((await serve(["--from", dumpFile("pods.json", STUCK)])).url);
  await settled(page);
  await drop(page, "nodes.json", JSON.stringify({ apiVersion: "v1", kind: "List", items: NODES }));
  await page.getByRole("button", { name: "Add to the open files" }).click();
  await expect(await matrixCell(page, "giant", "general")).toHaveAccessibleName(/^Needs a spec change: cpu/);
});

test("a name with a slash or a direction override stays a name", async ({ page, serve }) => {
  const named = (name: string) => ({ ...STUCK[2], metadata: { name, namespace: "shop" } });
  await page.goto((await serve(["--from", dumpFile("odd.json", [...HEALTHY, named("a/b"), named("c\u202Ed")])])).url);
  for (const name of ["a/b", "c‹U+202E›d"]) {
    await matrixRow(page, name).getByRole("rowheader").click();
    await expect(explanation(page).getByRole("heading", { level: 2 })).toHaveText(name);
  }
  expect(await page.locator("body").innerText()).not.toContain("\u202E");
});

test("a DaemonSet that misses nodes says so, and a missed pool's cell offers its fix", async ({ page, serve }) => {
  const agent = daemonSet(now, "shop/agent", { on: [...nodesOf("general"), ...nodesOf("memory")] });
  await page.goto(
    `${(await serve(["--complete", "--from", dumpFile("agent.json", [...HEALTHY, ...agent])])).url}/?view=all`,
  );
  await expect(matrixRow(page, "agent")).toContainText("On 12 of 27 nodes");
  await (await matrixCell(page, "agent", "gpu")).click();
  await expect(explanation(page).getByRole("heading", { name: "To run on pool gpu" })).toBeVisible();
  await expect(explanation(page).getByRole("tabpanel")).toContainText("nvidia.com/gpu");
  await expect(explanation(page).getByRole("tabpanel")).not.toContainText("nodeSelector");
});

test("a snapshot is saved with its names, or without", async ({ page }) => {
  await page.goto("/");
  await settled(page);
  for (const [item, keepsNames] of [
    [/^Save a snapshot/, true],
    [/anonymised/, false],
  ] as const) {
    await page.getByRole("button", { name: "Save a snapshot" }).click();
    const saving = page.waitForEvent("download");
    await page.getByRole("menuitem", { name: item }).click();
    expect((await saving).suggestedFilename().includes("anonymised")).toBe(!keepsNames);
    expect(fs.readFileSync(await (await saving).path(), "utf8").includes("query-worker")).toBe(keepsNames);
  }
});

test("when the server stops, the matrix stays and is marked stale", async ({ page, serve, expectedErrors }) => {
  expectedErrors.push(/ERR_/);
  const server = await serve(["--complete", "--from", dumpFile("stuck.json", [...HEALTHY, ...STUCK])]);
  await page.goto(server.url);
  await settled(page);
  await server.stop();
  await expect(page.getByRole("banner")).toContainText("Stale");
  await expect(page.getByRole("main")).toContainText("Updates have stopped");
  await expect(page.getByRole("grid").getByRole("rowheader").first()).toContainText("No node fits");
  await expectAccessible(page);
});
