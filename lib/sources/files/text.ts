import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { DecodeStream } from "encoding-sniffer";

const GZIP_MAGIC = 0x1f;
/** Longer strings go to V8's large object space, which makes reading a third slower. */
const PIECE_SIZE = 48 * 1024;

function* split(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += PIECE_SIZE) yield bytes.subarray(at, at + PIECE_SIZE);
}

/** A file's text, piece by piece: unpacked if it is gzipped, and decoded as its byte order mark says. */
export async function* textOf(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const rest = bytes[Symbol.asyncIterator]();
  const first = await rest.next();
  if (first.done) return;
  async function* pieces(): AsyncGenerator<Uint8Array> {
    yield* split(first.value);
    for await (const chunk of { [Symbol.asyncIterator]: () => rest }) yield* split(chunk);
  }
  const unpack = first.value[0] === GZIP_MAGIC ? [createGunzip({ chunkSize: PIECE_SIZE })] : [];
  const decoder = new DecodeStream({ transportLayerEncodingLabel: "utf-8" });
  // An error in any stage also destroys the decoder, and so surfaces below.
  pipeline([Readable.from(pieces()), ...unpack, decoder], () => {});
  yield* decoder;
}
