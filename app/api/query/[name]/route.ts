import { readJson } from "@/lib/server/request-body";
import { jsonText, respond } from "@/lib/server/visit";

export function POST(request: Request, { params }: { params: Promise<{ name: string }> }): Promise<Response> {
  return respond(request, async ({ backend }) => {
    const { name } = await params;
    return jsonText(await backend.ask({ call: "query", name, params: await readJson(request) }));
  });
}
