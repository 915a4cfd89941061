/** Proxies drop a connection that stays silent. */
const KEEP_ALIVE_MS = 15_000;

/** A stream of server-sent events. Each one replaces the last, so a slow reader is given only the newest. */
export function eventStream<Event>(subscribe: (send: (event: Event) => void) => () => void): Response {
  const encoder = new TextEncoder();
  let unsent: string | undefined;
  let end = (): void => {};
  const flush = (controller: ReadableStreamDefaultController<Uint8Array>): void => {
    if (unsent === undefined || (controller.desiredSize ?? 0) <= 0) return;
    const text = unsent;
    unsent = undefined;
    controller.enqueue(encoder.encode(text));
  };
  const stream = new ReadableStream<Uint8Array>({
    start(controller) {
      const unsubscribe = subscribe((event) => {
        unsent = `data: ${JSON.stringify(event)}\n\n`;
        flush(controller);
      });
      const timer = setInterval(() => {
        unsent ??= ":\n\n";
        flush(controller);
      }, KEEP_ALIVE_MS);
      end = () => {
        clearInterval(timer);
        unsubscribe();
      };
    },
    pull: flush,
    cancel: () => end(),
  });
  // Compression and proxy buffers would hold events back.
  const headers = { "Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no" };
  return new Response(stream, { headers: { "Content-Type": "text/event-stream", ...headers } });
}
