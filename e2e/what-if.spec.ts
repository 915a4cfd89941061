import { expect, type Locator, type Page } from "@playwright/test";
import { explanation, matrixRow, settled, visit } from "./support/dashboard";
import { expectAccessible } from "./support/page-checks";
import { test, testInOpenTab } from "./support/test";

const bar = (page: Page): Locator => page.getByRole("region", { name: "What if" });
const form = (page: Page): Locator => page.getByRole("dialog", { name: "Add a what-if change" });
const stack = (page: Page): Locator => bar(page).getByRole("list", { name: "Changes" }).getByRole("listitem");
const outcome = (page: Page): Locator => bar(page).getByRole("status");
const inUrl = (page: Page): string[] => new URL(page.url()).searchParams.getAll("whatif");

async function add(page: Page, change: string, fields: Record<string, string>): Promise<void> {
  await bar(page)
    .getByRole("button", { name: /What if…|Add a change/ })
    .click();
  await form(page).getByRole("combobox", { name: "Change" }).selectOption({ label: change });
  for (const [label, value] of Object.entries(fields)) await form(page).getByLabel(label, { exact: true }).fill(value);
  await form(page).getByRole("button", { name: "Simulate" }).click();
}

test("changes stack, live in the URL, and are undone one by one", async ({ page }) => {
  await page.goto("/");
  await settled(page);
  const homeless = bar(page).getByRole("group").filter({ hasText: "Nowhere to go" });

  await add(page, "Remove a pool", { Pool: "payments" });
  await expect(bar(page)).toContainText("This is a simulation, not your cluster.");
  await expect(outcome(page)).toContainText(/\d+ workloads? go(es)? down/);
  await expect(
    bar(page)
      .getByRole("listitem")
      .filter({ hasText: /^gateway/ })
      .first(),
  ).toContainText(/3 →.*0Down/);
  await homeless.getByText("Nowhere to go").click();
  const workload = (await homeless.getByRole("button").first().innerText()).split("/")[1] ?? "";
  await expect(matrixRow(page, workload)).toBeVisible();

  await add(page, "Add nodes", { Pool: "general", "How many": "3", Zone: "eu-west-1c" });
  await expect(bar(page)).toContainText("Pending pods are cured");
  await expect(stack(page)).toHaveText(["Remove pool payments", "Add 3 nodes to general in eu-west-1c"]);
  expect(inUrl(page)).toEqual(["remove-pool:payments", "add-nodes:general=3@eu-west-1c"]);
  await settled(page);
  await expect(page.getByRole("grid").getByRole("columnheader", { name: /^general / })).toContainText("12 nodes");
  await expect(page.getByRole("grid").getByRole("columnheader", { name: /^payments / })).toHaveCount(0);
  await expectAccessible(page);

  await page.reload();
  await expect(stack(page)).toHaveCount(2);
  await bar(page).getByRole("button", { name: "Undo" }).click();
  await expect(page.getByRole("grid").getByRole("columnheader", { name: /^general / })).toContainText("9 nodes");
  await expect(bar(page)).not.toContainText("cured");

  await page.goBack();
  await expect(stack(page)).toHaveCount(2);
  await bar(page).getByRole("button", { name: "Take back: Remove pool payments" }).click();
  await expect(outcome(page)).toContainText(/gains? replicas/);

  await bar(page).getByRole("button", { name: "Back to the cluster" }).click();
  await expect(bar(page)).toHaveText("What if…");
  expect(inUrl(page)).toEqual([]);
});

test("a change is made by keyboard alone, and a wrong name keeps the form", async ({ page, expectedErrors }) => {
  expectedErrors.push(/status of 4\d\d/);
  await page.goto("/");
  await settled(page);
  await bar(page).getByRole("button").focus();
  await page.keyboard.press("Enter");
  await expect(form(page).getByRole("combobox", { name: "Change" })).toBeFocused();
  await page.keyboard.type("Add a t");
  for (const text of ["memry", "team", "ml"]) {
    await page.keyboard.press("Tab");
    await page.keyboard.type(text);
  }
  await page.keyboard.press("Enter");
  await expect(form(page).getByRole("alert")).toContainText("Did you mean memory?");
  expect(inUrl(page)).toEqual([]);
  await expectAccessible(page);

  await form(page).getByLabel("Pool or node").fill("memory");
  await page.keyboard.press("Enter");
  await expect(bar(page)).toContainText("A NoSchedule taint evicts nobody.");
  expect(inUrl(page)).toEqual(["taint:memory=team=ml:NoSchedule"]);
  await expect(bar(page).getByRole("button", { name: "Add a change" })).toBeFocused();

  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(bar(page).getByRole("button", { name: "What if…" })).toBeFocused();
});

test("a link to a node that is gone says so, and can be left", async ({ page, expectedErrors }) => {
  expectedErrors.push(/status of 4\d\d/);
  await page.goto("/?whatif=drain:gone");
  await expect(page.getByRole("main").getByRole("alert")).toContainText('There is no node or pool "gone"');
  await page.getByRole("button", { name: "Start over" }).click();
  await expect(page.getByRole("grid")).toBeVisible();
});

testInOpenTab(
  "a running workload shows its headroom, which follows the what-if, and its preferences",
  async ({ page }) => {
    await visit(page, "view=all&row=Deployment/shop/storefront");
    await explanation(page).getByText("Why this node?").click();
    await expect(page.getByRole("list", { name: "Scores by pool" })).toContainText("likeliest");
    await expect(explanation(page)).toContainText("breaks ties at random");

    await explanation(page).getByText("Headroom", { exact: true }).click();
    const room = page.getByRole("table", { name: "Headroom by pool" }).getByRole("row", { name: /^general / });
    const replicas = async (): Promise<number> => Number(await room.getByRole("cell").first().innerText());
    const before = await replicas();
    await expectAccessible(page);
    await add(page, "Add nodes", { Pool: "general", "How many": "2" });
    // No real answer stays on screen under a simulation, so the panel starts afresh.
    await expect(explanation(page)).toContainText("In this simulation");
    await explanation(page).getByText("Headroom", { exact: true }).click();
    await expect.poll(replicas).toBeGreaterThan(before);
  },
);
