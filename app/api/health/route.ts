import { whyNotReady } from "@/lib/server/backend";
import { respond } from "@/lib/server/visit";
import { hasData } from "@/lib/service/status";

export function GET(request: Request): Promise<Response> {
  return respond(request, ({ backend: { status } }) => {
    const { state, asOf, problem } = status;
    if (hasData(status)) return Response.json({ ok: true, state, asOf, problem });
    return Response.json({ ok: false, state, error: whyNotReady(status) }, { status: 503 });
  });
}
