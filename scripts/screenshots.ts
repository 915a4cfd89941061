// Makes the pictures in docs/images from the built demo: npm run build && npx tsx scripts/screenshots.ts
import path from "node:path";
import { type BrowserContextOptions, chromium } from "@playwright/test";
import { launchOptions } from "@/e2e/support/chromium";
import { servePodfit } from "@/e2e/support/podfit";
import { ROOT } from "./bundle";

interface Shot extends BrowserContextOptions {
  address: string;
}

const LAPTOP = { viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.5 };

const SHOTS: Record<string, Shot> = {
  dashboard: { ...LAPTOP, address: "/" },
  "dashboard-dark": { ...LAPTOP, address: "/", colorScheme: "dark" },
  misplaced: { ...LAPTOP, address: "/?view=misplaced" },
  "what-if": { ...LAPTOP, address: "/?whatif=remove-pool:memory" },
  phone: { viewport: { width: 390, height: 844 }, deviceScaleFactor: 1.5, address: "/" },
};

const demo = await servePodfit(["--demo"]);
const browser = await chromium.launch(launchOptions());
try {
  for (const [name, { address, ...options }] of Object.entries(SHOTS)) {
    const page = await browser.newPage({ ...options, reducedMotion: "reduce" });
    await page.goto(demo.url + address);
    await page.getByText("Made-up data").waitFor();
    await page.locator("[data-skeleton], [aria-busy=true]").first().waitFor({ state: "detached" });
    // A panel asks for its contents only once its own code has arrived.
    await page.waitForTimeout(1500);
    const file = path.join("docs", "images", `${name}.png`);
    await page.screenshot({ path: path.join(ROOT, file) });
    await page.close();
    console.log(file);
  }
} finally {
  await browser.close();
  await demo.stop();
}
