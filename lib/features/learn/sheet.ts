import { type Document, isCollection, isMap, isScalar, LineCounter, parseDocument } from "yaml";
import { messageOf, UserError } from "@/lib/base/errors";
import type { Path } from "@/lib/base/json-tree";
import { keyOffset } from "@/lib/features/check/manifests/locate";
import { withValue } from "@/lib/fix/plan/fields";
import type { LessonEdit, Texts } from "./lesson";

/** Text that cannot be applied, and where. */
export class Fault extends UserError {
  constructor(
    readonly file: string,
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

/** A file of one YAML document, which need not be a Kubernetes object. */
export interface Sheet {
  value: unknown;
  /** Of a field's key, or of the nearest one above it that is written. */
  lineOf(path: Path): number;
}

function parse(text: string, lineCounter?: LineCounter): Document {
  return parseDocument(text, { version: "1.1", prettyErrors: false, stringKeys: true, logLevel: "error", lineCounter });
}

export function readSheet(file: string, text: string): Sheet {
  const lines = new LineCounter();
  const document = parse(text, lines);
  const [error] = document.errors;
  if (error) {
    const why = error.code === "MULTIPLE_DOCS" ? "A lesson's file holds one document" : error.message;
    throw new Fault(file, lines.linePos(error.pos[0]).line, `This is not valid YAML. ${why}.`);
  }
  try {
    // The round trip refuses an alias that contains itself.
    const value: unknown = JSON.parse(JSON.stringify(document.toJS()));
    return { value, lineOf: (path) => Math.max(1, lines.linePos(keyOffset(document.contents, path) ?? 0).line) };
  } catch (cause) {
    throw new Fault(file, 1, `This cannot be read. ${messageOf(cause).split("\n")[0]}.`);
  }
}

/** Also removes the maps and lists that it leaves empty. */
function remove(document: Document, path: Path): void {
  if (path.length === 0 || !document.hasIn(path)) return;
  document.deleteIn(path);
  const parent = document.getIn(path.slice(0, -1), true);
  if (isCollection(parent) && parent.items.length === 0) remove(document, path.slice(0, -1));
}

function set(document: Document, path: Path, value: unknown): void {
  const parent = document.getIn(path.slice(0, -1), true);
  const step = path.at(-1);
  if (step === undefined) document.contents = document.createNode(value);
  else if (!isCollection(parent) || isMap(parent) !== (typeof step === "string"))
    set(document, path.slice(0, -1), withValue(undefined, [step], value));
  else {
    if (parent.items.length === 0) parent.flow = false;
    const old = parent.get(step, true);
    const node = document.createNode(value, { aliasDuplicateObjects: false });
    if (isScalar(old) && isScalar(node)) node.comment = old.comment;
    parent.set(step, node);
  }
}

/** Keeps the comments and the rest of each file. The files must be valid YAML. */
export function applyEdits(texts: Texts, edits: readonly LessonEdit[]): Texts {
  const edited = { ...texts };
  for (const { file, path, value } of edits) {
    const document = parse(edited[file] ?? "");
    if (value === undefined) remove(document, path);
    else set(document, path, value);
    edited[file] = document.toString({ lineWidth: 0, flowCollectionPadding: false, verifyAliasOrder: false });
  }
  return edited;
}
