import { type Document, isSeq, LineCounter, type ParsedNode, parseAllDocuments, type Tags } from "yaml";
import { messageOf, UserError } from "@/lib/base/errors";
import { isRecord, type JsonObject, type Path } from "@/lib/base/json-tree";
import { withoutNoise } from "@/lib/k8s/terminal-noise";
import { keyOffset } from "./locate";

export interface ManifestFile {
  name: string;
  text: string;
  /** It is on disk under its name, so a command can patch it. */
  onDisk?: boolean;
}

export interface Position {
  file: string;
  line: number;
  column: number;
}

/** One object in a file, with the way back from any of its fields to the text. */
export interface Manifest {
  file: ManifestFile;
  /** Among the file's objects. */
  index: number;
  raw: JsonObject;
  node: ParsedNode;
  /** Of the field's key, or of the nearest field above it that is written. */
  locate(path: Path): Position;
}

/** Input that cannot be checked at all. */
export class BadManifest extends UserError {
  constructor(
    readonly position: Position,
    readonly fault: string,
  ) {
    super(`${position.file}, line ${position.line}, column ${position.column}: ${fault}`);
  }
}

const MOST_ALIASES = 10_000;
/** The deepest CRDs have about 60 levels. Far more would overflow the stack of any code that walks them. */
const MOST_LEVELS = 200;
const TOO_DEEP = `this document is nested more than ${MOST_LEVELS} levels deep, which no Kubernetes object is.`;
const UNRENDERED = /^[^#\n"']*?(?:^|[\s:-])\{\{-?\s*(?:\.|\$|(?:include|toYaml|if|range|with|template|end)\b)/m;

/** kubectl reads YAML 1.1, in which `yes` is a boolean, but leaves dates and `12:30` as text. */
function kubectlTags(tags: Tags): Tags {
  return tags.filter((tag) => typeof tag === "string" || (!tag.tag.endsWith("timestamp") && tag.format !== "TIME"));
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(inner, levels - 1));
}

/** The parser recurses, and reports an overflow of its stack in several ways. */
function isOverflow(error: unknown): boolean {
  return /call stack|too much recursion/.test(messageOf(error));
}

/** The objects of a document: itself, or the items of a List. */
function objectsIn(document: Document.Parsed, value: unknown): { raw: unknown; node: ParsedNode }[] {
  if (value === null || !document.contents) return [];
  const items = document.get("items");
  if (!isRecord(value) || !String(value.kind).endsWith("List") || !("items" in value)) {
    return [{ raw: value, node: document.contents }];
  }
  const values: unknown[] = Array.isArray(value.items) ? value.items : [];
  return isSeq<ParsedNode>(items) ? items.items.map((node, index) => ({ raw: values[index], node })) : [];
}

export function parseManifests(file: ManifestFile): Manifest[] {
  const lineCounter = new LineCounter();
  const at = (offset: number): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return { file: file.name, line, column: col };
  };
  const options = {
    version: "1.1",
    customTags: kubectlTags,
    uniqueKeys: false,
    prettyErrors: false,
    lineCounter,
  } as const;

  function documents(): Document.Parsed[] {
    try {
      return [...parseAllDocuments(withoutNoise(file.text), { ...options, stringKeys: true, logLevel: "error" })];
    } catch (cause) {
      throw isOverflow(cause) ? new BadManifest({ file: file.name, line: 1, column: 1 }, TOO_DEEP) : cause;
    }
  }

  function plainValueOf(document: Document.Parsed): unknown {
    try {
      return document.toJS({ maxAliasCount: MOST_ALIASES });
    } catch (cause) {
      const fault = isOverflow(cause) ? TOO_DEEP : `this document cannot be read. ${messageOf(cause)}.`;
      throw new BadManifest(at(document.range[0]), fault);
    }
  }

  function contentOf(document: Document.Parsed): unknown {
    const [error] = document.errors;
    if (document.errors.some(isOverflow)) throw new BadManifest(at(document.range[0]), TOO_DEEP);
    const template = error && UNRENDERED.exec(file.text);
    if (template) {
      const fault = "this is a Helm template. Render it first: helm template . | podfit check -f -";
      throw new BadManifest(at(template.index + template[0].indexOf("{{")), fault);
    }
    if (error) throw new BadManifest(at(error.pos[0]), `this is not valid YAML. ${error.message}.`);
    const value = plainValueOf(document);
    if (isDeeperThan(value, MOST_LEVELS)) throw new BadManifest(at(document.range[0]), TOO_DEEP);
    return value;
  }

  return documents()
    .flatMap((document) => objectsIn(document, contentOf(document)))
    .map(({ raw, node }, index): Manifest => {
      if (!isRecord(raw) || typeof raw.kind !== "string" || typeof raw.apiVersion !== "string") {
        throw new BadManifest(at(node.range[0]), "this is not a Kubernetes object: it needs apiVersion and kind.");
      }
      return { file, index, raw, node, locate: (path) => at(keyOffset(node, path) ?? node.range[0]) };
    });
}
