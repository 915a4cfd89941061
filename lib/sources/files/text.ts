import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { DecodeStream } from "encoding-sniffer";

const GZIP_MAGIC = 0x1f;

/** A file's text, piece by piece: unpacked if it is gzipped, and decoded as its byte order mark says. */
export async function* textOf(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const rest = bytes[Symbol.asyncIterator]();
  const first = await rest.next();
  if (first.done) return;
  async function* whole(): AsyncGenerator<Uint8Array> {
    yield first.value;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  const unpack = first.value[0] === GZIP_MAGIC ? [createGunzip({ chunkSize: 2 ** 16 })] : [];
  const decoder = new DecodeStream({ transportLayerEncodingLabel: "utf-8" });
  // An error in any stage also destroys the decoder, and so surfaces below.
  pipeline([Readable.from(whole(), { objectMode: false }), ...unpack, decoder], () => {});
  yield* decoder;
}
