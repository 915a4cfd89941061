import { unique } from "@/lib/base/collections";
import { changedPaths, formatPath, isSameJson, type Path, valueAt } from "@/lib/base/json-tree";
import { placementField } from "@/lib/k8s/readers/placement-fields";
import { contentOf, type RenderedDocument } from "@/lib/k8s/readers/rendered";
import { startsWith } from "../plan/fields";
import type { Site } from "./sites";

/** A difference between two renderings. It names a place, and never a value, which may be secret. */
export interface Difference {
  document: RenderedDocument;
  /** Empty if the whole object comes or goes. */
  path: Path;
}

export function differences(before: RenderedDocument[], after: RenderedDocument[]): Difference[] {
  const [old, next] = [before, after].map((documents) => new Map(documents.map((each) => [each.id, each])));
  return unique([...before, ...after].map(({ id }) => id)).flatMap((id) => {
    const [a, b] = [old?.get(id), next?.get(id)];
    if (!a || !b) return [{ document: (a ?? b) as RenderedDocument, path: [] }];
    return a.text === b.text ? [] : changedPaths(contentOf(a), contentOf(b)).map((path) => ({ document: a, path }));
  });
}

function placesPods({ document, path }: Difference, { holder, document: { id } }: Site): boolean {
  if (id !== document.id) return false;
  if (startsWith(path, holder))
    return /olerations|Selector|ffinity/.test(placementField(String(path[holder.length]))?.field ?? "");
  // The parents of a resource's placement may be new, and hold nothing else.
  return path.length > 1 && startsWith(holder, path) && valueAt(contentOf(document), path) == null;
}

/** Charts hash their values into annotations and Job names, so that a change restarts pods and runs Jobs again. */
function isHash({ document, path }: Difference): boolean {
  const isChecksum = path.at(-2) === "annotations" && /checksum|hash|sha/i.test(String(path.at(-1)));
  return isChecksum || (document.kind === "Job" && formatPath(path) === "metadata.name");
}

/** What the new values change besides placement. `again` renders the old ones once more, to show what is random. */
export async function sideEffects(
  before: RenderedDocument[],
  after: RenderedDocument[],
  sites: Site[],
  again: () => Promise<RenderedDocument[]>,
): Promise<Difference[]> {
  const others = differences(before, after).filter(
    (difference) => !isHash(difference) && !sites.some((site) => placesPods(difference, site)),
  );
  if (others.length === 0) return [];
  const random = differences(before, await again());
  return others.filter(
    ({ document, path }) => !random.some((each) => each.document.id === document.id && isSameJson(each.path, path)),
  );
}
