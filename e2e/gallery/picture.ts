import { expect, type Locator, type Page, test } from "@playwright/test";
import { visit } from "../support/dashboard";

/** Debian's fonts-dejavu-core has both. A machine's other fonts must not change the pictures. */
const FONTS = { "--font-sans": '"DejaVu Sans"', "--font-mono": '"DejaVu Sans Mono"' };

/** Chromium's releases smooth edges a little differently. This allows for that, and so also for a changed shade or digit. */
const TOLERANCE = { threshold: 0.25, maxDiffPixelRatio: 0.001 };

/** Runs in the page. A font that is missing falls back to the one after it, and so gives text that one's width. */
function hasFonts(families: string[]): boolean {
  const context = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  const widthIn = (font: string): number => Object.assign(context, { font: `20px ${font}` }).measureText("Wil").width;
  return families.every((family) => widthIn(`${family}, serif`) === widthIn(`${family}, monospace`));
}

/**
 * Compares part of the page with `e2e/gallery/pictures/NAME.png`, once nothing is loading.
 * `npx playwright test gallery --update-snapshots=all` draws the pictures again.
 */
export async function expectPicture(part: Locator, name: string, mask: Locator[] = []): Promise<void> {
  test.skip(process.platform !== "linux", "Other systems draw text differently.");
  const page = part.page();
  test.skip(!(await page.evaluate(hasFonts, Object.values(FONTS))), "The pictures need fonts-dejavu-core.");
  await page.evaluate((fonts) => {
    for (const [token, font] of Object.entries(fonts)) document.documentElement.style.setProperty(token, font);
  }, FONTS);
  await expect(part).toBeVisible();
  await expect(page.locator("[data-skeleton], [aria-busy=true]")).toHaveCount(0);
  await expect.soft(part).toHaveScreenshot(`${name}.png`, { ...TOLERANCE, mask });
}

export type State = [name: string, query: string, colorScheme?: "dark"];

export async function show(page: Page, [, query, colorScheme]: State): Promise<void> {
  await page.emulateMedia({ colorScheme: colorScheme ?? "light" });
  await visit(page, query);
}
