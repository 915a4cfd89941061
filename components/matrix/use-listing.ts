"use client";

import { useCallback, useEffect, useState } from "react";
import { useQuery } from "@/components/data/use-query";
import { useChanges } from "@/components/whatif/use-changes";
import type { RowFilter } from "@/lib/views/matrix/filter";
import type { Listing } from "@/lib/views/matrix/listing";
import { type HeldRows, holdRows, sortedRows } from "./held-rows";

/** A listing, the filter that it answers, and its rows in the order on screen. */
export interface Shown {
  /** Changes when the user asks for something else, and not when the cluster changes. */
  question: string;
  filter: RowFilter;
  listing: Listing;
  rows: HeldRows;
}

const TICK_MS = 1000;

function useTick(active: boolean, onTick: () => void): void {
  useEffect(() => {
    if (!active) return;
    const timer = setInterval(onTick, TICK_MS);
    return () => clearInterval(timer);
  }, [active, onTick]);
}

export function useListing(filter: RowFilter): { shown?: Shown; error?: string; sortAgain: () => void } {
  const question = JSON.stringify([filter, useChanges()]);
  const [pass, setPass] = useState(0);
  const { data, error, loading } = useQuery("matrixListing", { ...filter, pass });
  const [shown, setShown] = useState<Shown>();

  if (data && !loading && (shown?.listing !== data || shown.question !== question)) {
    const rows = shown?.question === question ? holdRows(shown.rows, data.ids, Date.now()) : sortedRows(data.ids);
    setShown({ question, filter, listing: data, rows });
  }

  const rearrange = useCallback((arrange: (last: Shown) => HeldRows): void => {
    setShown((last) => last && { ...last, rows: arrange(last) });
  }, []);
  const askAgain = useCallback(() => setPass((last) => last + 1), []);
  const dropLeavers = useCallback(
    () => rearrange(({ rows, listing }) => holdRows(rows, listing.ids, Date.now())),
    [rearrange],
  );
  useTick(!loading && data?.settling === true, askAgain);
  useTick(Boolean(shown?.rows.leaving.size), dropLeavers);

  return { shown, error, sortAgain: () => rearrange(({ listing }) => sortedRows(listing.ids)) };
}
