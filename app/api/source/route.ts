import { readJson } from "@/lib/server/request-body";
import { openChoice } from "@/lib/server/source-choice";
import { respond } from "@/lib/server/visit";

export function POST(request: Request): Promise<Response> {
  return respond(request, async ({ backends, switchTo }) =>
    switchTo(await openChoice(backends, await readJson(request))),
  );
}
