import { groupBy, maxBy } from "@/lib/base/collections";
import { type Path, valueAt } from "@/lib/base/json-tree";
import type { PlacementField } from "@/lib/k8s/readers/placement-fields";
import { startsWith } from "../../plan/fields";
import type { Clues } from "./clues";
import type { FoundSlot } from "./find-slots";
import { decoded, isSet, type Layout, slotsOf } from "./layout";
import { type Choice, choose, isAuxiliary, isShared, isShownBy, isWrapper } from "./rank";

const CHOOSE_NODES = ["nodeSelector", "affinity", "nodeAffinity"] as const;

export interface Discovery extends Choice {
  /** The fields are only assumed to be read. */
  assumed: boolean;
}

function componentOf(at: Path): Path {
  return at.filter((step) => !isWrapper(step));
}

function places({ slots }: Layout): boolean {
  return Boolean(slots.tolerations) || CHOOSE_NODES.some((field) => slots[field]);
}

/** One component may offer a field twice. The one in use wins, then a declared one, then the nearest. */
function layoutOf(found: FoundSlot[], document: unknown, { workloadKind = "?" }: Clues): Layout {
  const merit = ({ path, assumed }: FoundSlot): number =>
    (isSet(valueAt(document, path)) ? 100 : 0) +
    (assumed ? 0 : 50) +
    (path.some((step) => String(step).toLowerCase() === workloadKind.toLowerCase()) ? 0.5 : 0) -
    path.length;
  const best = [...groupBy(found, ({ field }) => field).values()].flatMap((rivals) => maxBy(rivals, merit) ?? []);
  const at = maxBy(best, ({ at }) => -at.length)?.at ?? [];
  return { at, slots: slotsOf(best), podSpec: found.find(({ inPodSpec }) => inPodSpec)?.at };
}

/** Layouts whose fields also reach this one's pods: those of its parents, and shared ones. The nearest comes first. */
function enclosing(layout: Layout, all: Layout[]): Layout[] {
  const reach = ({ at }: Layout): Path => componentOf(at).filter((step) => !isShared(step));
  return all
    .filter((other) => other !== layout && startsWith(componentOf(layout.at), reach(other)))
    .sort((a, b) => reach(b).length - reach(a).length);
}

function completed(layout: Layout, all: Layout[], document: unknown, clues: Clues): Layout {
  const slots = { ...layout.slots };
  const choosesNodes = CHOOSE_NODES.some((field) => slots[field]);
  for (const outer of enclosing(layout, all)) {
    for (const field of ["tolerations", ...CHOOSE_NODES] satisfies PlacementField[]) {
      const [own, shared] = [slots[field], outer.slots[field]];
      if (!shared) continue;
      const value = decoded(valueAt(document, shared.path));
      if (!own && (field === "tolerations" || !choosesNodes)) slots[field] = shared;
      else if (own && isSet(value) && isShownBy(clues.spec, field, value))
        slots[field] = { fallback: shared.path, ...own };
    }
  }
  return { ...layout, slots };
}

/** Sorts the fields into components, and picks the one that made the pod. */
export function discover(found: FoundSlot[], document: unknown, clues: Clues): Discovery | undefined {
  const groups = groupBy(found, ({ at }) => JSON.stringify(componentOf(at)));
  const all = [...groups.values()].map((group) => layoutOf(group, document, clues));
  const placing = choose(all.filter(places), document, clues);
  const anyKind = choose(all, document, clues);
  // A component may set only its requests, and take its placement from a parent.
  const isOwnComponent = anyKind?.matched && componentOf(anyKind.layout.at).length > 0 && !isAuxiliary(anyKind.layout);
  const choice = isOwnComponent || !placing ? anyKind : placing;
  if (!choice || (!choice.matched && isAuxiliary(choice.layout))) return undefined;
  const layout = completed(choice.layout, all, document, clues);
  const declared = (path: Path | undefined): boolean => found.some((slot) => slot.path === path && !slot.assumed);
  const assumed = !Object.values(layout.slots).some(({ path }) => declared(path) && path.length > 0);
  return { ...choice, layout, assumed };
}
