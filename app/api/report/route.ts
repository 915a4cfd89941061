import { readSwitch } from "@/lib/server/request-body";
import { jsonText, respond } from "@/lib/server/visit";

export function GET(request: Request): Promise<Response> {
  return respond(request, async ({ backend }) => {
    const search = new URL(request.url).searchParams;
    const options = {
      target: search.get("pod") ?? undefined,
      nodes: readSwitch(search, "nodes", false),
      fixes: readSwitch(search, "fixes", true),
    };
    return jsonText(await backend.ask({ call: "report", options }));
  });
}
