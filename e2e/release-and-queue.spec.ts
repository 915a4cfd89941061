import { expect } from "@playwright/test";
import { explanation, visit } from "./support/dashboard";
import { clipboardText, expectAccessible } from "./support/page-checks";
import { testInOpenTab } from "./support/test";

testInOpenTab("a whole release is moved by one upgrade, and each workload shows where it ends up", async ({ page }) => {
  await visit(page, "row=Deployment/monitoring/loki-read&column=tools");
  const panel = explanation(page);
  await panel.getByRole("radio", { name: "Whole release" }).check();
  await expect(panel.getByRole("list", { name: /^Workloads of release loki/ }).getByRole("listitem")).toHaveCount(5);
  await panel.getByRole("button", { name: "Copy command" }).first().click();
  expect((await clipboardText(page)).match(/helm upgrade/g)).toHaveLength(1);
});

testInOpenTab(
  "a queued Job shows its quota and the line, and leads to the Job that holds the quota",
  async ({ page }) => {
    await visit(page, "row=Job/training/distil");
    const panel = explanation(page);
    await expect(panel.getByRole("list", { name: /^Quota of nvidia/ })).toHaveText(/1 in use.*1 borrowed.*1 short/);
    await expect(panel.getByRole("list", { name: "Who waits" })).toHaveText(/sweep.*distil \(this one\)/);
    await expectAccessible(page);
    await panel.getByRole("button", { name: "training/pretrain" }).click();
    await expect(panel.getByRole("list", { name: /^Quota of nvidia/ })).toHaveText(/2 held by it/);
  },
);
