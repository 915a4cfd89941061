import fs from "node:fs";
import { expect, type Locator, type Page, test } from "@playwright/test";

export function matrixRow(page: Page, workload: string): Locator {
  return page
    .getByRole("grid")
    .getByRole("row")
    .filter({ has: page.locator(`[title$="/${workload}"]`) });
}

export async function matrixCell(page: Page, workload: string, pool: string): Promise<Locator> {
  const header = page.getByRole("columnheader", { name: new RegExp(`^${pool} `) });
  return matrixRow(page, workload).locator(`[aria-colindex="${await header.getAttribute("aria-colindex")}"]`);
}

export function explanation(page: Page): Locator {
  return page.getByRole("region", { name: "Explanation", exact: true });
}

/** Waits until the dashboard is there, with nothing left loading. */
export async function settled(page: Page): Promise<void> {
  await expect(page.getByRole("radiogroup", { name: "View", includeHidden: true })).toBeAttached();
  await expect(page.locator("[data-skeleton], [aria-busy=true]")).toHaveCount(0);
}

/** Loads the matrix with this query. On an open page it changes only the query, as the page's own controls do. */
export async function visit(page: Page, query: string): Promise<void> {
  if (page.url() === "about:blank") return void (await page.goto(`/?${query}`));
  await page.evaluate(async (query) => {
    history.pushState(null, "", `?${query}`);
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  }, query);
}

/** Saves objects as `kubectl get -o json` would, and gives the file's path. */
export function dumpFile(name: string, items: object[]): string {
  const file = test.info().outputPath(name);
  fs.writeFileSync(file, JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  return file;
}

export async function drop(page: Page, name: string, text: string): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  // The page listens only once its script has run.
  await expect(async () => {
    await page.dispatchEvent("main", "dragover", { dataTransfer });
    await expect(page.getByText(/^Drop to /)).toBeVisible({ timeout: 1000 });
  }).toPass();
  await page.dispatchEvent("main", "drop", { dataTransfer });
}
