import { hasData } from "@/lib/server/session/status";
import { HOME } from "@/lib/server/source-address";
import { request, withSource } from "./request";
import { statusFeed } from "./status-feed";

/** Filters, the selection and what-if changes name things in the old cluster, so they stay behind for Back. */
export function openSource(address: string): void {
  window.history.pushState(null, "", withSource(window.location.pathname, address));
}

/** `add` reads the files together with those that are open. */
export type Opening = "open" | "add";

/** If the files cannot be read, this rejects with the cause and the page stays on its source. */
export async function openFiles(files: Iterable<File>, opening: Opening): Promise<void> {
  const body = new FormData();
  for (const file of files) body.append("file", file, file.webkitRelativePath || file.name);
  const { status, address } = statusFeed;
  const path = withSource(`/api/source/files?add=${opening === "add"}`, status && hasData(status) ? address : HOME);
  const { sourceId } = await (await request(path, { method: "POST", body })).json();
  openSource(sourceId);
}

export async function downloadSnapshot(anonymize: boolean): Promise<void> {
  const response = await request(withSource(`/api/snapshot?anonymize=${anonymize}`, statusFeed.address));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = /filename="(.+)"/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? "";
  link.click();
  URL.revokeObjectURL(link.href);
}
