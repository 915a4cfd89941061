import { boolYaml11Tag, CORE_SCHEMA, dump, intYaml11Tag, load, mergeTag } from "js-yaml";

/** The closest to how kubectl and Helm read YAML: `yes` and `on` are booleans. */
export const KUBECTL_SCHEMA = CORE_SCHEMA.withTags(boolYaml11Tag, intYaml11Tag, mergeTag);

/** Block YAML without anchors. Text that any YAML version would read as another type is quoted. */
export function printYaml(value: unknown): string {
  return dump(value, { noRefs: true, lineWidth: -1, skipInvalid: true, quoteStyle: "double" });
}

export function parseYaml(text: string): unknown {
  return load(text, { schema: KUBECTL_SCHEMA, json: true });
}
