import fs from "node:fs";
import { expect } from "@playwright/test";
import { installedFirefox, type WebDriver, withFirefox } from "./support/firefox";
import { test } from "./support/test";

const COUNT_COLOURS = `
  const canvas = document.querySelector("figure canvas");
  const pixels = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
  return new Set(pixels && new Uint32Array(pixels.buffer)).size;`;

async function tour(driver: WebDriver, url: string): Promise<void> {
  // It waits for the element, and fails without it.
  const find = async (xpath: string): Promise<string | undefined> =>
    Object.values(await driver<Record<string, string>>("FindElement", { using: "xpath", value: xpath }))[0];
  const click = async (xpath: string): Promise<void> => driver("ElementClick", { id: await find(xpath) });
  const run = (script: string): Promise<unknown> => driver("ExecuteScript", { script, args: [] });
  const keep = async (name: string): Promise<void> =>
    fs.writeFileSync(test.info().outputPath(name), await driver<string>("TakeScreenshot", { full: false }), "base64");

  await driver("Navigate", { url });
  const cell = await find('//*[@role="gridcell"]/*[@data-meant][.="taint"]');
  expect(await driver("GetElementCSSValue", { id: cell, propertyName: "background-image" })).toContain("gradient");
  await find('//button[contains(., "Copy command")]');
  await keep("matrix.png");

  await click('//a[.="All nodes on the map"]');
  await find('//figure[@aria-label="Map"]//*[.="taint dedicated=tools"]');
  await click('//button[@aria-label="Choose no workload"]');
  await click('//button[@aria-label="Simulate the loss of eu-west-1a"]');
  await find('//*[@role="status"][contains(., "workloads go down")]');
  await click('//button[@aria-label="Zoom out"]');
  await expect.poll(() => run(COUNT_COLOURS)).toBeGreaterThan(2);
  await keep("map.png");
}

test("Firefox draws the matrix, a fix, the map and a what-if", async ({ demoUrl }) => {
  test.skip(!installedFirefox() && !process.env.CI, "It needs firefox-esr, or PODFIT_FIREFOX.");
  test.slow();
  await withFirefox(test.info().outputPath("profile"), (driver) => tour(driver, demoUrl));
});
