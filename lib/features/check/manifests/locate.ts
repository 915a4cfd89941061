import { isMap, isNode, isScalar, isSeq } from "yaml";
import type { Path } from "@/lib/base/json-tree";

/** Where a field's key starts in the text, or that of the nearest field above it. Undefined if none is written. */
export function keyOffset(root: unknown, path: Path): number | undefined {
  let node = root;
  let offset: number | undefined;
  for (const step of path) {
    const pair = isMap(node)
      ? node.items.findLast(({ key }) => isScalar(key) && String(key.value) === step)
      : undefined;
    const marker = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(marker) || !marker.range) break;
    [node, offset] = [pair ? pair.value : marker, marker.range[0]];
  }
  return offset;
}

/** From a fault such as `Deployment web: spec.template.spec.containers[0].name is missing`. */
export function pathInFault(fault: string): Path {
  const written = /: ([\w.[\]/-]+) /.exec(fault)?.[1] ?? "";
  return written.split(/[.[\]]+/).filter(Boolean);
}
