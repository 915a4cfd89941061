import { useEffect, useState } from "react";
import { type QueryState, useQuery } from "@/components/data/use-query";
import { useStatus } from "@/components/data/use-status";
import { useChanges } from "@/components/whatif/use-changes";
import type { RowFilter } from "@/lib/features/matrix/filter";
import type { Listing } from "@/lib/features/matrix/listing";
import type { Fold } from "@/lib/features/matrix/states";
import { type HeldRows, holdRows, sortedRows } from "./held-rows";
import { type Grouping, groupingOf, refreshed } from "./lines";

/** A listing, the filter that it answers, and its rows in the order on screen. */
export interface Shown {
  /** Changes when the user asks for something else, and not when the cluster changes. */
  question: string;
  filter: RowFilter;
  listing: Listing;
  rows: HeldRows;
  grouping: Grouping;
  /** The what-if changes under which all of this holds, as one text. */
  whatIf: string;
}

interface ListingState {
  /** The last answer, which may be to an earlier question. */
  shown?: Shown;
  /** `shown` answers another filter, or holds under other what-if changes. */
  isOutdated: boolean;
  /** `shown` holds under other what-if changes, so none of it may be seen, even for a moment. */
  isOfOtherWhatIf: boolean;
  error?: string;
  sortAgain: () => void;
}

function sorted(listing: Listing): Pick<Shown, "rows" | "grouping"> {
  return { rows: sortedRows(listing.ids), grouping: groupingOf(listing.groups) };
}

function held(last: Shown, listing: Listing): Pick<Shown, "rows" | "grouping"> {
  const rows = holdRows(last.rows, listing.ids, Date.now());
  // With no row left to hold on to, `holdRows` has started afresh.
  return rows.ids === listing.ids ? sorted(listing) : { rows, grouping: refreshed(last.grouping, listing.groups) };
}

const LEAVERS_MS = 1000;
const FIRST_PASSES_MS = 50;
/** Longer than the pause between revisions, each of which makes a pass anyway. */
const LATER_PASSES_MS = 1500;

/** On a large cluster the listing is made in passes. This asks for the next until there is none. */
function useSettlingListing(filter: RowFilter, fold: Fold): QueryState<Listing> {
  const revision = useStatus()?.revision;
  const [asked, setAsked] = useState({ revision, pass: 0 });
  const query = useQuery("matrixListing", { ...filter, fold, pass: asked.revision === revision ? asked.pass : 0 });
  const pass = query.loading ? undefined : query.data?.nextPass;
  const wait = query.data?.unjudged ? FIRST_PASSES_MS : LATER_PASSES_MS;

  useEffect(() => {
    if (pass === undefined) return;
    const timer = setTimeout(() => setAsked({ revision, pass }), wait);
    return () => clearTimeout(timer);
  }, [pass, revision, wait]);
  return query;
}

export function useListing(filter: RowFilter, fold: Fold): ListingState {
  const whatIf = JSON.stringify(useChanges());
  const question = JSON.stringify([filter, fold, whatIf]);
  const { data, error, loading } = useSettlingListing(filter, fold);
  const [shown, setShown] = useState<Shown>();

  if (data && !loading && (shown?.listing !== data || shown.question !== question)) {
    const order = shown?.question === question ? held(shown, data) : sorted(data);
    setShown({ question, whatIf, filter, listing: data, ...order });
  }

  const hasLeavers = Boolean(shown?.rows.leaving.size);
  useEffect(() => {
    if (!hasLeavers) return;
    const drop = (last?: Shown): Shown | undefined => last && { ...last, ...held(last, last.listing) };
    const timer = setInterval(() => setShown(drop), LEAVERS_MS);
    return () => clearInterval(timer);
  }, [hasLeavers]);

  return {
    shown,
    isOutdated: shown?.question !== question,
    isOfOtherWhatIf: shown?.whatIf !== whatIf,
    error,
    sortAgain: () => setShown(shown && { ...shown, ...sorted(shown.listing) }),
  };
}
