import { expect, type Locator, type Page } from "@playwright/test";
import { explanation, matrixCell, settled, visit } from "./support/dashboard";
import { clipboardText, expectAccessible } from "./support/page-checks";
import { test, testInOpenTab } from "./support/test";

const EMBEDDER = "Deployment/ml/embedder";

async function open(page: Page, row: string, column?: string): Promise<Locator> {
  await visit(page, String(new URLSearchParams({ row, ...(column && { column }) })));
  await expect(explanation(page).getByRole("heading", { level: 2 })).toBeVisible();
  await settled(page);
  return explanation(page);
}

function fold(panel: Locator, title: string): Locator {
  return panel.locator("summary").filter({ hasText: title }).first();
}

test("the cause, who must act and the fix are in sight on a small laptop", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 680 });
  const panel = await open(page, EMBEDDER);
  await expect(panel.getByText(/^The workload's team must/)).toBeInViewport();
  const copy = panel.getByRole("button", { name: "Copy command" });
  await expect(copy).toBeInViewport({ ratio: 1 });
  await copy.click();
  expect(await clipboardText(page)).toMatch(/^kubectl patch deployment embedder -n ml .*nvidia\.com\/gpu/m);
  await expect(panel.getByRole("definition").filter({ hasText: "can land only on gpu" })).toBeVisible();

  await panel.getByRole("button", { name: "Copy as Markdown" }).click();
  await expect.poll(() => clipboardText(page)).toMatch(/\*\*Cause:\*\*.*\*\*Evidence:\*\*.*\*\*Fix:\*\*.*as of 20/s);
  await expectAccessible(page);
});

testInOpenTab("another pool's cell shows why not there, and keeps the recommended fix", async ({ page }) => {
  const panel = await open(page, EMBEDDER);
  await (await matrixCell(page, "embedder", "system")).click();
  await expect(panel.getByRole("heading", { name: "On pool system" })).toBeInViewport();
  await expect(panel.getByRole("definition").filter({ hasText: /^CriticalAddonsOnly=true:NoSchedule$/ })).toBeVisible();
  await panel.getByRole("button", { name: /^Copy fix/ }).click();
  expect(await clipboardText(page)).not.toContain("CriticalAddonsOnly");
  await panel.getByRole("button", { name: "Show that pool" }).click();
  await expect(panel.getByRole("heading", { name: "On pool gpu" })).toBeVisible();
});

test("the keyboard reaches each form of a fix, each node, the meaning and the scheduler's message", async ({
  page,
}) => {
  const panel = await open(page, EMBEDDER);
  const { keyboard } = page;
  await panel.getByRole("button", { name: "Copy command" }).focus();
  await keyboard.press("Tab");
  for (const name of ["Command", "YAML"]) {
    await keyboard.press("ArrowRight");
    await expect(panel.getByRole("tab", { name, selected: true })).toBeFocused();
  }
  await keyboard.press("Tab");
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await expect.poll(() => clipboardText(page)).toContain("- key: nvidia.com/gpu");

  await panel.getByRole("radio").first().focus();
  await keyboard.press("ArrowRight");
  await expect(panel.getByRole("list", { name: "Nodes", exact: true })).toContainText("Does not tolerate the taint");
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await expect(panel.getByRole("link", { name: "Try it in a lesson" })).toHaveAttribute("href", "/learn/taints");
  await expect(panel.getByRole("link", { name: "Kubernetes docs" })).toHaveAttribute("href", /taint-and-toleration/);

  await fold(panel, "Node by node").press("Enter");
  await expect(panel.getByRole("list", { name: "Nodes", exact: true }).last().getByRole("listitem")).toHaveCount(3);
  await fold(panel, "Agrees with the scheduler").press("Enter");
  await expect(panel.getByText(/0\/\d+ nodes are available/)).toBeVisible();
  await fold(panel, "Other pools").press("Enter");
  await fold(panel, "spot").press("Enter");
  await expect(panel.getByRole("radiogroup", { name: "Nodes of spot" })).toBeVisible();
  await expectAccessible(page);
  await panel.getByRole("link", { name: /^Decode it/ }).press("Enter");
  await expect(page.getByRole("heading", { name: /^The scheduler ruled out all/ })).toBeVisible();
});

testInOpenTab("a lack of room shows the sum, and leads to who holds it", async ({ page }) => {
  const panel = await open(page, "Deployment/analytics/query-worker");
  await expect(panel.getByRole("figure", { name: "Closest node" })).toContainText(/Gi short: needs 18Gi/);
  await expect(panel.getByRole("table", { name: "Room on the closest nodes" })).toContainText("free of");
  await expect(
    panel
      .getByRole("table", { name: /^Nodes left/ })
      .getByRole("row")
      .last(),
  ).toContainText("0 left");
  await panel.getByRole("tab", { name: "Request" }).click();
  await expect(panel.getByRole("tabpanel")).toContainText("query-worker");
  await expectAccessible(page);
  await panel.getByRole("button", { name: "monitoring/prometheus" }).click();
  await expect(panel.getByRole("heading", { level: 2 })).toHaveText("prometheus");
});

testInOpenTab("a volume is followed to its zone, and a spread is counted per zone", async ({ page }) => {
  const panel = await open(page, "StatefulSet/search/indexer");
  await expect(panel.getByRole("list", { name: "From the pod to its volume" }).getByRole("listitem")).toHaveText([
    /^Pod indexer-2/,
    /^Claim data-indexer-2/,
    /^Volume pvc-/,
    /^Zone eu-west-1c/,
  ]);
  await expectAccessible(page);
  await open(page, "Deployment/shop/checkout");
  await expect(panel.getByRole("row", { name: /^eu-west-1c/ })).toContainText("0 pods, closed: taint");
});

testInOpenTab(
  "a managed workload's fix goes to its owner, with the two claims apart and a stopgap",
  async ({ page }) => {
    const panel = await open(page, "Deployment/flux-system/source-controller");
    await expect(panel.getByRole("listitem").filter({ hasText: "Edit here" })).toContainText("AKS extension");
    await expect(panel.getByRole("term").filter({ hasText: /Verified|Catalogue/ })).toHaveCount(2);
    await panel.getByRole("tab", { name: /Terraform/ }).click();
    await expect(panel.getByRole("tabpanel")).toContainText("configuration_settings");
    await fold(panel, "Stopgap").click();
    await panel.getByRole("button", { name: "Copy command" }).last().click();
    expect(await clipboardText(page)).toMatch(/^kubectl patch deployment source-controller/m);
    await expectAccessible(page);
  },
);

testInOpenTab("a running workload can be pinned to any pool, required or preferred", async ({ page }) => {
  const panel = await open(page, "Deployment/shop/storefront", "general");
  await fold(panel, "Pin to this pool").click();
  await expect(panel.getByText("can land only on general")).toBeVisible();
  await panel.getByRole("radio", { name: "Required" }).press("ArrowRight");
  await expect(panel.getByRole("tabpanel")).toContainText("preferredDuringSchedulingIgnoredDuringExecution");
  await fold(panel, "Headroom").click();
  await expect(panel.getByRole("table", { name: "Headroom by pool" })).toBeVisible();
  await expectAccessible(page);
});

testInOpenTab("a pod that gets in without help says how, and urges no fix", async ({ page }) => {
  const panel = await open(page, "Deployment/media/live-transcoder");
  await expect(panel.getByText(/can get in on node .* by evicting ci\/runner/)).toBeVisible();
  await expect(panel.getByRole("region", { name: "Recommended fix" })).toHaveCount(0);
  await open(page, "Job/analytics/nightly-export");
  await expect(panel.getByText(/A new node.* would take it, and the pool can add one/)).toBeVisible();
});

testInOpenTab("a pool shows its room, taints, labels and tenants, and who else could run there", async ({ page }) => {
  await visit(page, "column=payments");
  const panel = page.getByRole("region", { name: "Pool", exact: true });
  await expect(panel.getByText("dedicated=payments:NoSchedule")).toBeVisible();
  await expect(panel.getByRole("table", { name: "Requested and free" })).toContainText("cpu");
  await expect(panel.getByRole("button", { name: "payments/gateway" })).toBeVisible();
  await fold(panel, "Labels").click();
  await expect(panel.getByText("topology.kubernetes.io/zone", { exact: true })).toBeVisible();
  await panel.getByRole("radio").first().check();
  await expect(panel.getByRole("heading", { level: 4 })).toHaveText(/^ip-10/);
  await expectAccessible(page);

  await visit(page, "column=batch");
  await expect(panel.getByRole("heading", { name: "What a new node would have" })).toBeVisible();
  await panel.getByRole("button", { name: "analytics/nightly-export" }).click();
  await expect(explanation(page).getByRole("heading", { name: "On pool batch" })).toBeVisible();
});

test("a link to a workload that is gone says so", async ({ page }) => {
  await expect(await open(page, "Deployment/shop/<b>gone")).toContainText("There is no Deployment/shop/<b>gone now");
});
