import fs from "node:fs";
import { createRequire } from "node:module";
import { expect, type Page } from "@playwright/test";
import type Axe from "axe-core";

declare const axe: typeof Axe;

const AXE_SOURCE = fs.readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const CONTRAST: Axe.RunOptions = { runOnly: ["color-contrast"] };

/** Runs in the page. Gives one text of each look: its class, size and colour, and the colours behind it. */
async function oneTextOfEachLook(): Promise<Element[]> {
  // Contrast is wrong while a colour is changing from one theme to the other.
  while (document.getAnimations().some((each) => each instanceof CSSTransition))
    await new Promise(requestAnimationFrame);
  const texts = new Map<string, Element>();
  const visit = (element: Element, behind: string): void => {
    const { color, fontSize, fontWeight, backgroundColor, backgroundImage, opacity } = getComputedStyle(element);
    const layers = [behind, backgroundColor, backgroundImage, opacity].join();
    const look = [layers, element.localName, element.getAttribute("class"), color, fontSize, fontWeight].join();
    const isText = (node: Node): boolean => node instanceof Text && node.data.trim() !== "";
    const hasText = element.matches("input, select, textarea") || [...element.childNodes].some(isText);
    if (hasText && !texts.has(look) && element.checkVisibility({ visibilityProperty: true })) texts.set(look, element);
    for (const child of element.children) visit(child, layers);
  };
  visit(document.documentElement, "");
  return [...texts.values()];
}

/** Runs in the page. */
async function violationsOf([texts, options]: readonly [Element[] | undefined, Axe.RunOptions]): Promise<string[]> {
  const { violations } = await axe.run(texts ?? document, { ...options, resultTypes: ["violations"] });
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}

/** axe finds nothing in the page as it stands, in either theme. */
export async function expectAccessible(page: Page): Promise<void> {
  if (await page.evaluate(() => typeof axe === "undefined")) await page.evaluate(AXE_SOURCE);
  // The themes differ only in colour, so the other rules need to run only once.
  const themes = [
    ["dark", { runOnly: ["link-in-text-block"] }],
    ["light", { rules: { "color-contrast": { enabled: false } } }],
  ] satisfies ["dark" | "light", Axe.RunOptions][];
  for (const [colorScheme, onWholePage] of themes) {
    await page.emulateMedia({ colorScheme });
    // Contrast is axe's slowest rule by far, and equal for texts that look alike.
    const texts = await page.evaluateHandle(oneTextOfEachLook);
    const contrast = await page.evaluate(violationsOf, [texts, CONTRAST] as const);
    const others = await page.evaluate(violationsOf, [undefined, onWholePage] as const);
    expect([...contrast, ...others], `axe, ${colorScheme} theme`).toEqual([]);
  }
}

export function clipboardText(page: Page): Promise<string> {
  return page.evaluate(() => navigator.clipboard.readText());
}
