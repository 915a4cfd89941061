import { defineConfig } from "@playwright/test";
import { launchOptions } from "./e2e/support/chromium";

const LAB = "**/*.lab.spec.ts";

export default defineConfig({
  testDir: "e2e",
  projects: [
    { name: "browser", testMatch: "**/*.spec.ts", testIgnore: LAB },
    { name: "lab", testMatch: LAB, timeout: 300_000 },
  ],
  snapshotPathTemplate: "e2e/gallery/pictures/{arg}{ext}",
  fullyParallel: true,
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  // A test that passes only on its second try is reported as flaky.
  retries: process.env.CI ? 1 : 0,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    actionTimeout: 30_000,
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    // Drawing every frame of a loading animation, without a GPU, would take CPU from the tests.
    reducedMotion: "reduce",
    screenshot: "only-on-failure",
    launchOptions: launchOptions(),
  },
});
