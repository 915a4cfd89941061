import { expect, type Page } from "@playwright/test";
import { explanation, matrixCell, matrixRow, settled, visit } from "./support/dashboard";
import { clipboardText, expectAccessible } from "./support/page-checks";
import { test, testInOpenTab } from "./support/test";

async function open(page: Page, query = "") {
  await visit(page, query);
  await settled(page);
}

const cursor = (page: Page) => page.locator("[data-cursor]");
const heading = (page: Page) => explanation(page).getByRole("heading", { level: 2 });

test("the first screen says what is wrong, and one click copies a fix", async ({ page }) => {
  await open(page);
  const summary = page.getByRole("region", { name: "Summary" });
  await expect(summary.getByRole("heading")).toHaveText(/^\d+ workloads waiting$/);
  for (const state of ["no node fits", "never created", "bound, not starting"])
    await expect(summary).toContainText(state);
  const first = page.getByRole("row", { selected: true });
  await expect(first).toHaveAttribute("aria-rowindex", "3");
  await expect(first.getByText("It does not tolerate the taint")).toBeVisible();
  await expect(heading(page)).toContainText(
    await first.locator("p[title] strong").evaluate((name) => name.textContent),
  );
  await expectAccessible(page);

  await summary.getByRole("button", { name: /^Copy/ }).first().click();
  await expect(summary).toContainText("Copied");
  expect(await clipboardText(page)).not.toBe("");
});

testInOpenTab("twenty lines are in sight on a laptop, in Pending as in All", async ({ page }) => {
  for (const query of ["", "view=all"]) {
    await open(page, query);
    const inSight = await page.getByRole("grid").evaluate((grid) => {
      const { bottom } = grid.getBoundingClientRect();
      const rows = [...grid.querySelectorAll("[role=rowgroup] > [role=row]")];
      return rows.filter((row) => row.getBoundingClientRect().bottom <= bottom).length;
    });
    expect(inSight).toBeGreaterThanOrEqual(20);
  }
});

testInOpenTab("a release folds to its roll-up, by mouse and by keyboard", async ({ page }) => {
  await open(page);
  const release = page.getByRole("gridcell", { name: /^argocd .*0 of 7 running/ });
  await release.click();
  await expect(release).toHaveAttribute("aria-expanded", "false");
  await expect(matrixRow(page, "argocd-server")).toHaveCount(0);
  await page.keyboard.press("Enter");
  await expect(matrixRow(page, "argocd-server")).toBeVisible();

  await page.getByRole("combobox", { name: "Group rows by" }).selectOption("namespace");
  await expect(page.getByRole("gridcell", { name: /^analytics \d of \d running/ })).toBeVisible();
  await page.getByText("Fold all").click();
  await expect(page.getByRole("grid").getByRole("rowheader")).toHaveCount(0);
});

test("a search is one step for Back, the headline follows it, and a reload keeps the place", async ({ page }) => {
  await open(page);
  await page.getByRole("radio", { name: /^All/ }).click();
  await page.getByRole("searchbox").pressSequentially("argo", { delay: 150 });
  await expect(page.getByRole("heading", { name: /^7 of \d+ workloads$/ })).toBeVisible();
  await page.goBack();
  await expect(page).toHaveURL(/view=all$/);
  await expect(page.getByRole("heading", { name: /^\d+ workloads$/ })).toBeVisible();

  await page.getByRole("grid").evaluate(async (grid) => {
    grid.scrollTo(0, 600);
    await new Promise((scrolled) => grid.addEventListener("scroll", scrolled));
  });
  await page.reload();
  await expect(page.getByRole("grid")).toHaveJSProperty("scrollTop", 600);
});

test("rows that answer the last filter do not stay while the next is late", async ({ page }) => {
  await open(page);
  await page.route("**/api/query/matrixListing*", () => {});
  await page.getByRole("searchbox").fill("embedder");
  await expect(page.locator("[aria-busy=true]:has([role=grid])")).toHaveCSS("opacity", "0");
  await expect(explanation(page).getByRole("heading", { level: 2 })).toBeHidden();
});

test("a simulated answer is always marked, and goes with the simulation", async ({ page, serve, expectedErrors }) => {
  expectedErrors.push(/net::ERR_/);
  const server = await serve(["--demo"]);
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(`${server.url}/?whatif=remove-pool:payments&row=Deployment/payments/gateway`);
  await settled(page);
  await explanation(page).evaluate((panel) => panel.scrollTo(0, panel.scrollHeight));
  await expect(explanation(page).getByText("Simulated, not real.")).toBeInViewport();
  await explanation(page).getByRole("button", { name: "Copy as Markdown" }).click();
  await expect.poll(() => clipboardText(page)).toMatch(/^\*\*Simulation, not the real cluster/);

  await server.stop();
  await explanation(page).getByRole("button", { name: "Leave the simulation" }).click();
  await expect(page.getByRole("banner")).not.toContainText("Simulation");
  await expect(page.getByRole("main")).not.toContainText(/gateway|workloads waiting|Copy command/);
});

testInOpenTab("with no intended pool the user chooses one", async ({ page }) => {
  await open(page, "row=StatefulSet/analytics/coordinator");
  await expect(await matrixCell(page, "coordinator", "memory")).toHaveAccessibleName(/Closest pool/);
  await expect(explanation(page)).not.toContainText("intended pool");
  await explanation(page)
    .getByRole("group", { name: /^Nothing says which pool/ })
    .getByRole("button", { name: "general" })
    .click();
  await expect(explanation(page).getByRole("heading", { name: "To run on pool general" })).toBeVisible();
});

testInOpenTab("cells tell their states apart in words", async ({ page }) => {
  await open(page, "ns=analytics");
  await expect(await matrixCell(page, "query-worker", "memory")).toHaveAccessibleName(
    /^Full now: memory\. 2 pods running here\. Intended pool$/i,
  );
  await expect(await matrixCell(page, "query-worker", "gpu")).toHaveAccessibleName(/^Needs a spec change/);
  await expect(await matrixCell(page, "nightly-export", "batch")).toHaveText("scale-up");
  await expect(page.getByRole("grid").getByRole("columnheader", { name: /^batch/ })).toHaveAccessibleName(
    /0 nodes.*can grow/,
  );
});

test("the selection is in the address, and Back undoes it", async ({ page }) => {
  await open(page, "q=embedder");
  await (await matrixCell(page, "embedder", "gpu")).click();
  await expect(page).toHaveURL(/row=Deployment%2Fml%2Fembedder&column=gpu/);
  await page.reload();
  await expect(await matrixCell(page, "embedder", "gpu")).toHaveAttribute("aria-selected", "true");
  await expect(explanation(page)).toContainText("nvidia.com/gpu=present:NoSchedule");

  await page.getByRole("grid").getByRole("columnheader", { name: /^spot/ }).click();
  await expect(page.getByRole("region", { name: "Pool", exact: true })).toContainText("spot=true:NoSchedule");
  await page.goBack();
  await expect(heading(page)).toContainText("embedder");
});

test("a link to a row far down scrolls to it", async ({ page }) => {
  await open(page, "view=all&row=Deployment/payments/ledger");
  await expect(matrixRow(page, "ledger")).toBeInViewport({ ratio: 0.9 });
});

test("the keyboard alone searches, moves, opens and closes", async ({ page }) => {
  await open(page);
  await page.keyboard.press("/");
  await page.keyboard.type("analytics");
  await expect(page.getByRole("grid").getByRole("rowheader")).toHaveCount(3);
  await settled(page);
  const grid = page.getByRole("grid");
  while (!(await grid.evaluate((element) => element === document.activeElement))) await page.keyboard.press("Tab");

  for (const key of ["Control+Home", "ArrowDown", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  await expect(grid).toHaveAttribute("aria-activedescendant", (await cursor(page).getAttribute("id")) ?? "");
  await page.keyboard.press("Enter");
  await expect(cursor(page)).toHaveAttribute("aria-selected", "true");
  await expect(page).toHaveURL(/row=.*analytics.*column=/);

  await page.getByRole("button", { name: "Close the panel" }).focus();
  await page.keyboard.press("Escape");
  await expect(explanation(page)).toHaveCount(0);
  await expect(grid).toBeFocused();

  for (const key of ["Control+Home", "ArrowUp", "End", "Enter"]) await page.keyboard.press(key);
  await expect(page).toHaveURL(/q=analytics&column=batch$/);
});

testInOpenTab("causes, states, namespaces and pools filter the rows", async ({ page }) => {
  await open(page);
  await page.getByRole("button", { name: /never created/ }).click();
  await expect(matrixRow(page, "preview")).toContainText("Never created");
  await expect(page.getByRole("grid")).not.toContainText("No node fits");
  await page.getByRole("button", { name: "Clear", exact: true }).click();

  await page.getByRole("button", { name: /^\d+ causes/ }).click();
  await page
    .getByRole("list", { name: "Causes" })
    .getByRole("button", { name: /suggester/ })
    .click();
  await expect(page.getByRole("grid").getByRole("rowheader")).toHaveText([/suggester/]);
  await expect(heading(page)).toContainText("suggester");
  await page.getByRole("button", { name: "Clear", exact: true }).click();

  await page.getByRole("button", { name: /^Filter/ }).click();
  await page.getByRole("combobox", { name: "Namespace" }).selectOption("ml");
  await expect(page.getByRole("grid").getByRole("rowheader")).toHaveText([/embedder/, /fine-tune/]);
  await page.getByRole("combobox", { name: "Intended or present pool" }).selectOption("payments");
  await expect(page.getByRole("heading", { name: "No workload here matches" })).toBeVisible();
  await expectAccessible(page);
});

testInOpenTab("Misplaced and All show running pods, and the columns regroup", async ({ page }) => {
  await open(page);
  await page.getByRole("radio", { name: /^Misplaced/ }).click();
  await expect(await matrixCell(page, "ledger", "general")).toHaveAccessibleName(/2 pods running here/);
  await expect(await matrixCell(page, "ledger", "payments")).toHaveAccessibleName(/^Fits 3 of 3 nodes.*Intended pool/);
  await settled(page);
  await expectAccessible(page);

  await page.getByRole("radio", { name: /^All/ }).click();
  await page.getByRole("combobox", { name: "Columns" }).selectOption({ label: "By zone" });
  await expect(page.getByRole("grid").getByRole("columnheader")).toHaveText([
    /Taints/,
    /eu-west-1a/,
    /eu-west-1b/,
    /eu-west-1c/,
  ]);
  await page.getByRole("grid").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await expect(cursor(page)).not.toBeInViewport();
  await settled(page);
  await page.getByRole("grid").press("Control+End");
  await expect(cursor(page)).toBeInViewport();
  await expect(page.getByRole("grid").getByRole("columnheader").last()).toBeInViewport();
  await settled(page);
  await expectAccessible(page);
});

test("a phone gets a list, and the explanation as a sheet", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 740 });
  await open(page);
  await expect(page.getByRole("grid")).toHaveCount(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await expectAccessible(page);

  await expect(page.getByRole("button", { name: /Take the tour/ })).toBeInViewport();
  const item = page.getByRole("list", { name: "Workloads" }).getByRole("button", { name: /^No node fits embedder/ });
  await item.click();
  await expect(explanation(page)).toBeFocused();
  await settled(page);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Close the panel" }).click();
  await expect(item).toBeFocused();
});

test("the tour is offered once, and blocks nothing", async ({ page }) => {
  await open(page);
  await page.getByRole("button", { name: /Take the tour/ }).click();
  const tour = page.getByRole("dialog", { name: "Tour" });
  await page.keyboard.press("Enter");
  await expect(tour).toContainText("2 of 6");
  await expectAccessible(page);
  await page.getByRole("grid").getByRole("columnheader", { name: /^gpu/ }).click();
  await expect(page).toHaveURL(/column=gpu/);
  await tour.getByRole("button", { name: "Close" }).click();
  await page.reload();
  await expect(page.getByRole("button", { name: "Tour", exact: true })).toBeVisible();
});

test("a chosen theme beats the system's, and lasts", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "light" });
  await open(page);
  await page.getByRole("button", { name: "Theme" }).click();
  await expectAccessible(page);
  await page.getByRole("menuitem", { name: "Dark" }).click();
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(17, 18, 21)");
});

test("an address that names nothing gets a way out", async ({ page, expectedErrors }) => {
  expectedErrors.push(/status of 4\d\d/);
  await page.goto("/?whatif=nonsense");
  await page.getByRole("button", { name: "Start over" }).click();
  await expect(page.getByRole("grid")).toBeVisible();
  await page.goto("/no-such-page");
  await expect(page.getByRole("heading", { name: "No such page" })).toBeVisible();
  await expectAccessible(page);
});
