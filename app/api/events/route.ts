import { eventStream } from "@/lib/server/event-stream";
import { respond } from "@/lib/server/visit";

export function GET(request: Request): Promise<Response> {
  return respond(request, ({ backends, sourceId }) => eventStream((send) => backends.subscribe(sourceId, send)));
}
