import { expect } from "@playwright/test";
import { test } from "./support/test";

test("more tabs than the browser has connections share one stream, which outlives its holder", async ({
  context,
  serve,
}) => {
  test.slow();
  const { url } = await serve(["--demo", "-n", "shop"]);
  let streams = 0;
  context.on("request", (request) => {
    if (request.url().endsWith("/api/events")) streams++;
  });
  const tabs = [];
  for (let opened = 0; opened < 8; opened++) {
    const tab = await context.newPage();
    await tab.goto(url);
    await expect(tab.getByRole("grid")).toContainText("checkout");
    tabs.push(tab);
  }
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
  const first = await serve(["--demo", "-n", "shop"]);
  await page.goto(first.url);
  await expect(page.getByRole("grid")).toContainText("checkout");

  await first.stop();
  const notice = page.getByText(/server does not answer/).first();
  await expect(notice).toBeVisible();
  await expect(page.getByRole("grid")).toContainText("checkout");

  await serve(["--demo", "-n", "search", "--port", new URL(first.url).port]);
  await expect(notice).toBeHidden();
  await expect(page.getByRole("grid")).toContainText("indexer");
});
