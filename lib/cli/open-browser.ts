import { spawn } from "node:child_process";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

/** Best effort: the address has been printed already. */
export function openBrowser(url: string): void {
  const opener = process.env.BROWSER || (OPENERS[process.platform] ?? "xdg-open");
  spawn(opener, [url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
