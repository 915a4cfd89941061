import { readFileSync } from "node:fs";
import { decodeBuffer } from "encoding-sniffer";
import { messageOf, UserError } from "@/lib/base/errors";
import { withoutNoise } from "@/lib/k8s/terminal-noise";
import { parseYamlDocuments, yamlFault } from "@/lib/k8s/yaml";
import { unreadable } from "./files/inputs";

/** A fence or a prompt leaves an empty document behind, which does not count. */
function parseSettings(text: string): unknown {
  const documents = parseYamlDocuments(withoutNoise(text)).filter((document) => document !== null);
  if (documents.length > 1) throw new Error(`it holds ${documents.length} YAML documents, and must hold one.`);
  return documents[0];
}

/** Editors allow these in JSON. YAML takes one for the start of the next key, so its own complaint would mislead. */
function slashComment(text: string): ReturnType<typeof yamlFault> {
  const line = text.trimEnd().endsWith("}")
    ? text.split("\n").findIndex((each) => /(?:^|[,{[])\s*\/\//.test(each))
    : -1;
  return line < 0 ? undefined : { line, reason: "JSON has no // comments. Remove this one" };
}

/** Reads a small YAML or JSON file that a flag names. `what` says what it is for, such as "The policy". */
export function readSettingsFile<Settings>(
  what: string,
  file: string,
  parse: (content: unknown) => Settings,
): Settings {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw unreadable(`${what} ${file}`, error);
  }
  const text = decodeBuffer(bytes, { transportLayerEncodingLabel: "utf-8" });
  try {
    return parse(parseSettings(text));
  } catch (error) {
    const fault = slashComment(text) ?? yamlFault(error);
    throw new UserError(
      fault ? `${file}, line ${fault.line + 1}: ${fault.reason}.` : `${file}: ${messageOf(error).split("\n")[0]}`,
    );
  }
}
