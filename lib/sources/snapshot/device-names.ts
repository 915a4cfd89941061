import { isKind } from "@/lib/k8s/kinds";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { Pseudonyms } from "./pseudonyms";

const LITERAL = /((?:quantity|semver)\(\s*)?(["'])(.*?)\2/g;
/** Anything that looks inside a string, or that this file's idea of a literal would misread. */
const READS_INSIDE_TEXT =
  /\b(?:startsWith|endsWith|matches|contains|size|split|substring|indexOf|lastIndexOf|charAt|replace|trim|lowerAscii|upperAscii|find|findAll|int|double|string)\(|(?:quantity|semver)\(\s*[^"'\s]|[<>+]=?\s*["']|["']\s*[<>+]|\\|"""|'''|\/\/|(?:attributes|capacity)\./i;

function expressionsIn(object: KubeObject): string[] {
  const written = JSON.stringify(object).match(/(?<="expression":)"(?:[^"\\]|\\.)*"/g) ?? [];
  return written.map((quoted) => JSON.parse(quoted));
}

/**
 * Renames what device selectors compare: drivers, attribute values and the strings in CEL.
 * If any selector looks inside a string, as `startsWith` does, no renaming could keep its answer, and all are kept.
 */
export class DeviceNames {
  private readonly areKept: boolean;
  private readonly attributeNames = new Set<string>();

  constructor(
    objects: readonly KubeObject[],
    private readonly pseudonyms: Pseudonyms,
  ) {
    const ofDevices = objects.filter(({ apiVersion }) => apiVersion.startsWith("resource.k8s.io/"));
    this.areKept = ofDevices.flatMap(expressionsIn).some((expression) => READS_INSIDE_TEXT.test(expression));
    for (const slice of ofDevices.filter((object) => isKind(object, "ResourceSlice"))) {
      for (const { attributes, capacity } of slice.spec.devices ?? []) {
        for (const key in { ...attributes, ...capacity }) this.attributeNames.add(key.slice(key.indexOf("/") + 1));
      }
    }
  }

  text(value: string): string {
    return this.areKept || this.attributeNames.has(value) ? value : this.pseudonyms.rename(value);
  }

  /** The name after the domain is an identifier in CEL, and stays. */
  attribute(key: string): string {
    return key.replace(/^[^/]+(?=\/)/, (domain) => this.text(domain));
  }

  expression(cel: string): string {
    return cel.replace(LITERAL, (whole, call, quote, value) => (call ? whole : quote + this.text(value) + quote));
  }
}
