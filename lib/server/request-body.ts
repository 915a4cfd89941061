import type { IncomingMessage } from "node:http";
import { json, text } from "node:stream/consumers";
import type * as z from "zod";
import type { UploadedFile } from "@/lib/sources/files/inputs";
import { textOf } from "@/lib/sources/files/text";
import { RequestError } from "./session/request-error";

const MIB = 2 ** 20;
const MOST_JSON_MIB = 16;
const TOO_LARGE = "Use the podfit command for input this large.";
const MOST_UPLOAD_MIB = { own: 1024, shared: 64 };

/** HTTP ends a body at its declared length, so checking that is enough. */
function checkLength(length: string | null | undefined, mostMib: number, advice: string): void {
  if (!length) throw new RequestError(411, "Send the body with a Content-Length header.");
  if (Number(length) > mostMib * MIB) throw new RequestError(413, `That is more than ${mostMib} MiB. ${advice}`);
}

async function checkedJson(length: string | null | undefined, parse: () => Promise<unknown>): Promise<unknown> {
  checkLength(length, MOST_JSON_MIB, TOO_LARGE);
  return parse().catch(() => {
    throw new RequestError(400, "The request's body is not JSON.");
  });
}

export function readJson(request: Request): Promise<unknown> {
  return checkedJson(request.headers.get("content-length"), () => request.json());
}

export function readMessageJson(message: IncomingMessage): Promise<unknown> {
  return checkedJson(message.headers["content-length"], () => json(message));
}

export function readMessageText(message: IncomingMessage): Promise<string> {
  checkLength(message.headers["content-length"], MOST_JSON_MIB, TOO_LARGE);
  return text(textOf(message));
}

export function checkUploadSize(bytes: number | string | null, shared: boolean): void {
  const advice = "Gzip it, or open it with podfit --from FILE.";
  checkLength(bytes?.toString(), MOST_UPLOAD_MIB[shared ? "shared" : "own"], advice);
}

export async function readUploads(request: Request, shared: boolean): Promise<UploadedFile[]> {
  checkUploadSize(request.headers.get("content-length"), shared);
  const form = await request.formData().catch(() => new FormData());
  const files = form.getAll("file").filter((entry) => typeof entry !== "string");
  if (files.length === 0)
    throw new RequestError(400, 'No file came. Send multipart form data with parts named "file".');
  return Promise.all(files.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })));
}

/** `?nodes=1`, `?nodes=true` or a bare `?nodes`. */
export function readSwitch(search: URLSearchParams, name: string, otherwise: boolean): boolean {
  const value = search.get(name);
  if (value === null) return otherwise;
  if (["", "1", "true"].includes(value)) return true;
  if (["0", "false"].includes(value)) return false;
  throw new RequestError(400, `Write ${name}=1 or ${name}=0.`);
}

/** The parameters that the schema knows, with switches as booleans and repeatable ones as lists. */
export function readParameters(search: URLSearchParams, { shape }: z.ZodObject): Record<string, unknown> {
  const read = (name: string): unknown => {
    if (shape[name].safeParse(true).success) return readSwitch(search, name, false);
    return shape[name].safeParse([""]).success ? search.getAll(name) : search.get(name);
  };
  return Object.fromEntries(Object.keys(shape).flatMap((name) => (search.has(name) ? [[name, read(name)]] : [])));
}
