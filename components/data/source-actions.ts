import type { SourceChoice } from "@/lib/server/source-choice";
import { postJson, request } from "./request";
import { statusFeed } from "./status-feed";

async function choose(choice: SourceChoice): Promise<void> {
  await postJson("/api/source", JSON.stringify(choice));
  statusFeed.switched();
}

export function openDemo(): Promise<void> {
  return choose({ type: "demo" });
}

export function openContext(name: string): Promise<void> {
  return choose({ type: "context", name });
}

/** Back to the source that podfit was started with. */
export function openHome(): Promise<void> {
  return choose({ type: "home" });
}

/** If the files cannot be read, this rejects with the cause and the page stays on its source. */
export async function openFiles(files: Iterable<File>): Promise<void> {
  const body = new FormData();
  for (const file of files) body.append("file", file, file.webkitRelativePath || file.name);
  await request("/api/source/files", { method: "POST", body });
  statusFeed.switched();
}

export async function downloadSnapshot({ anonymize = false }: { anonymize?: boolean } = {}): Promise<void> {
  const response = await request(`/api/snapshot?anonymize=${anonymize}`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = "podfit-snapshot.json";
  link.click();
  URL.revokeObjectURL(link.href);
}
