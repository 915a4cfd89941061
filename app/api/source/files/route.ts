import { readUploads } from "@/lib/server/request-body";
import { respond } from "@/lib/server/visit";

export function POST(request: Request): Promise<Response> {
  return respond(request, async ({ backends, switchTo }) =>
    switchTo(await backends.openFiles(await readUploads(request, backends.shared))),
  );
}
