import { useMemo, useState } from "react";
import { type NamePart, nameParts } from "@/lib/features/matrix/name-parts";
import { parseRowId } from "@/lib/features/matrix/row-id";
import { type Line, linesOf } from "./lines";
import type { Shown } from "./use-listing";

export interface Lines {
  lines: Line[];
  folded: ReadonlySet<string>;
  toggle: (key: string) => void;
  /** Absent when there are no groups. */
  all?: { areFolded: boolean; toggle: () => void };
  partsOf: (name: string) => NamePart[];
}

/** The rows with their headings, less those that the user has folded away. */
export function useLines({ rows: { ids }, grouping }: Shown): Lines {
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const lines = useMemo(() => linesOf(ids, grouping, folded), [ids, grouping, folded]);
  const everyId = useMemo(() => ids.join("\n"), [ids]);
  const partsOf = useMemo(() => nameParts(everyId.split("\n").map((id) => parseRowId(id).name)), [everyId]);
  const keys = useMemo(() => lines.filter(({ isHeading }) => isHeading).map(({ id }) => id), [lines]);
  const areFolded = keys.every((key) => folded.has(key));
  return {
    lines,
    folded,
    partsOf,
    toggle: (key) =>
      setFolded(new Set(folded.has(key) ? [...folded].filter((each) => each !== key) : [...folded, key])),
    all: keys.length > 0 ? { areFolded, toggle: () => setFolded(new Set(areFolded ? [] : keys)) } : undefined,
  };
}
