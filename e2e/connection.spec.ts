import { expect } from "@playwright/test";
import { namespace } from "@/lib/k8s/builders/objects";
import { deployment } from "@/lib/k8s/builders/workloads";
import { poolObjects } from "@/lib/sources/demo/pools";
import { dumpFile } from "./support/dashboard";
import { test } from "./support/test";

test("more tabs than the browser has connections share one stream, which outlives its holder", async ({ context }) => {
  let streams = 0;
  context.on("request", (request) => {
    if (request.url().includes("/api/events")) streams++;
  });
  const tabs = [];
  for (const address of [...Array(7).fill("/decode"), "/"]) {
    const tab = await context.newPage();
    await tab.goto(address);
    await expect(tab.getByRole("banner")).toContainText("prod-eu");
    tabs.push(tab);
  }
  await expect(tabs.at(-1).getByRole("grid")).toContainText("embedder");
  expect(streams).toBe(1);
  await tabs[0].close();
  await expect.poll(() => streams).toBe(2);
});

test("a page keeps its rows while the server is away, and carries on when it is back", async ({
  page,
  serve,
  expectedErrors,
}) => {
  expectedErrors.push(/net::ERR_/);
  const first = await serve(["--from", stuckDump("checkout", "dump.json")]);
  await page.goto(first.url);
  await expect(page.getByRole("grid")).toContainText("checkout");

  await first.stop();
  const notice = page.getByText(/server does not answer/).first();
  await expect(notice).toBeVisible();
  await expect(page.getByRole("grid")).toContainText("checkout");

  await serve(["--from", stuckDump("indexer", "dump.json"), "--port", new URL(first.url).port]);
  await expect(notice).toBeHidden();
  await expect(page.getByRole("grid")).toContainText("indexer");
});

function stuckDump(name: string, file = `${name}.json`): string {
  const now = new Date();
  const stuck = deployment(now, `shop/${name}`, { requests: { cpu: "500" }, pending: 1 });
  return dumpFile(file, [...poolObjects(now), namespace("shop"), ...stuck]);
}

test("the address names the source: a switch moves one tab, and a restart moves none", async ({
  page,
  context,
  serve,
  expectedErrors,
}) => {
  expectedErrors.push(/net::ERR_/);
  const first = await serve(["--from", stuckDump("giant")]);
  await page.goto(first.url);
  await expect(page).toHaveURL(/source=files%3Agiant.json/);
  await expect(page).toHaveTitle("giant.json · podfit");

  const other = await context.newPage();
  await other.goto(page.url());
  await other.getByRole("button", { name: /^Cluster:/ }).click();
  await other.getByRole("menuitem", { name: /Open the demo/ }).click();
  await expect(other.getByRole("grid")).toContainText("embedder");
  await expect(other).toHaveURL(/source=demo/);
  await expect(page.getByRole("grid")).toContainText("giant");
  await other.getByRole("link", { name: "Check a manifest" }).click();
  await expect(other).toHaveTitle("prod-eu · Check manifests · podfit");
  await other.goBack();

  await first.stop();
  await serve(["--from", stuckDump("titan"), "--port", new URL(first.url).port]);
  await expect(page.getByRole("heading", { name: "Could not read giant.json" })).toBeVisible();
  await other.reload();
  await expect(other.getByRole("grid")).toContainText("embedder");
  await page.getByRole("button", { name: "Show titan.json instead" }).click();
  await expect(page.getByRole("grid")).toContainText("titan");
  await expect(page).toHaveURL(/source=files%3Atitan.json/);
});
