import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { chromium, type LaunchOptions } from "@playwright/test";
import { locate } from "@/lab/binaries";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The one that PODFIT_CHROMIUM names, else one on PATH. Without either, Playwright uses its own. */
function installedChromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return process.env.PODFIT_CHROMIUM || NAMES.map((name) => locate(name, folders)).find(Boolean);
}

export function launchOptions(): LaunchOptions {
  const quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
  return {
    channel: "chromium",
    executablePath: installedChromium(),
    args: [...quiet, "--disable-gpu", "--no-first-run"],
  };
}

/** Undefined if a browser is there, after downloading Playwright's if need be; otherwise what to do. */
export function whyNoChromium(): string | undefined {
  const named = installedChromium();
  if (named) return fs.existsSync(named) ? undefined : `PODFIT_CHROMIUM names ${named}, which does not exist.`;
  if (!fs.existsSync(chromium.executablePath())) {
    const install = ["node_modules/playwright/cli.js", "install", "--no-shell", "chromium"];
    spawnSync(process.execPath, install, { stdio: ["ignore", "inherit", "ignore"], timeout: 180_000 });
  }
  if (fs.existsSync(chromium.executablePath())) return undefined;
  return "No Chromium was found, and none could be downloaded. Install one (apt-get install chromium), or set PODFIT_CHROMIUM to its path.";
}
