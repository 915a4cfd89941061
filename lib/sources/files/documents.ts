import { Cursor } from "./cursor";
import { cutShort, refuseLookalike } from "./faults";
import { readJson } from "./json";
import { COMPLAINT, isNoise, LOGS_START } from "./noise";
import type { Receiver } from "./receiver";
import { readYaml } from "./yaml";

const JSON_START = /^(?:\{\s*["}]|\[\s*(?:\]|\{\s*")|[{[]\s*(?:\{\s*)?$)/;
const BETWEEN_DOCUMENTS = /^(?:#|\/\/|%YAML|(?:---|\.\.\.)\s*(?:#|$))/;
const LOOKAHEAD = 400;

/** The start of the next thing in the file, with the cursor moved to the start of its line. */
async function nextStart(cursor: Cursor): Promise<string> {
  if ((await cursor.findMark()) < 0) return "";
  await cursor.find((text, from) => (text.length - from > 2 * LOOKAHEAD ? from : -1));
  const mark = await cursor.findMark();
  const gap = cursor.text.slice(cursor.at, mark);
  cursor.at += Math.max(gap.lastIndexOf("\n"), gap.lastIndexOf("\uFEFF")) + 1;
  return cursor.text.slice(mark, mark + LOOKAHEAD);
}

async function skipLine(cursor: Cursor, line: string, receiver: Receiver): Promise<void> {
  const container = LOGS_START.exec(line)?.[1];
  if (COMPLAINT.test(line)) receiver.complaint(line);
  if (container && !(await cursor.skipPast(`==== END ${container}`))) throw cutShort("in the middle of a pod's logs");
  if (!(await cursor.skipPast("\n"))) cursor.at = cursor.text.length;
}

/** Reads any run of JSON and YAML documents, with the logs that `kubectl cluster-info dump` puts between them. */
export async function readDocuments(text: AsyncGenerator<string>, receiver: Receiver): Promise<void> {
  const cursor = new Cursor(text);
  try {
    for (let start = await nextStart(cursor); start !== ""; start = await nextStart(cursor)) {
      const [line = ""] = start.split(/\r?\n/, 1);
      if (JSON_START.test(start)) await readJson(cursor, receiver);
      else if (BETWEEN_DOCUMENTS.test(line) || isNoise(line)) await skipLine(cursor, line, receiver);
      else {
        refuseLookalike(line);
        await readYaml(cursor, receiver);
      }
    }
  } finally {
    await text.return(undefined);
  }
}
