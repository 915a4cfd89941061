"use client";

import dynamic from "next/dynamic";
import { type ReactNode, useRef } from "react";
import { useQuery } from "@/components/data/use-query";
import { useStatus } from "@/components/data/use-status";
import { HistoryStrip } from "@/components/history/strip";
import { Loading } from "@/components/shell/loading";
import { SourceNotices } from "@/components/shell/source-notices";
import { Tour } from "@/components/shell/tour";
import { useMediaQuery } from "@/components/shell/use-media-query";
import { useViewState, type ViewState } from "@/components/shell/use-view-state";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { Paragraph } from "@/components/ui/prose";
import { Skeleton } from "@/components/ui/skeleton";
import { useChanges } from "@/components/whatif/use-changes";
import type { RowFilter } from "@/lib/features/matrix/filter";
import { FOLDS, VIEWS } from "@/lib/features/matrix/states";
import styles from "./dashboard.module.css";
import { Grid } from "./grid";
import { formatCount } from "./looks";
import { SavedAt } from "./row-text";
import { SidePanel } from "./side-panel";
import { Summary } from "./summary";
import { Toolbar } from "./toolbar";
import { useKeptScroll } from "./use-kept-scroll";
import { type Shown, useListing } from "./use-listing";
import { useSelection } from "./use-selection";

// Most first screens need neither.
const RowList = dynamic(() => import("./row-list").then((loaded) => loaded.RowList), {
  loading: () => <Skeleton lines={8} label="Loading the list" />,
});

const NothingListed = dynamic(() => import("./nothing-listed").then((loaded) => loaded.NothingListed), {
  loading: () => <Skeleton lines={3} />,
});

/** Rows that answer the last filter may be invisible already. */
function ignore(): void {}

function filterOf({ view, q, ns, pool, cause, state }: ViewState): RowFilter {
  return { view: VIEWS.find((known) => known === view) ?? "pending", search: q, namespace: ns, pool, cause, state };
}

/** The first row, by the id that opens the cause which the view is about. */
function worstOf({
  rows: {
    ids: [first],
  },
  listing,
}: Shown): string | undefined {
  return first && (listing.targets[first] ?? first);
}

function Failure({ error }: { error: string }): ReactNode {
  const startOver = (
    <Button onClick={() => window.history.pushState(null, "", window.location.pathname)}>Start over</Button>
  );
  return (
    <EmptyState icon="warning" tone="bad" title="This view cannot be shown" actions={startOver}>
      <Paragraph role="alert" text={error} />
    </EmptyState>
  );
}

/** On a phone the whole page scrolls, and not the grid within it. */
function Scroller({
  question,
  isInert,
  children,
}: {
  question: string;
  isInert: boolean;
  children: ReactNode;
}): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useKeptScroll(box, `page ${question}`);
  return (
    <div ref={box} className={styles.matrix} inert={isInert}>
      {children}
    </div>
  );
}

export function Dashboard(): ReactNode {
  const url = useViewState();
  const status = useStatus();
  // The outcome of a what-if takes the place of the summary, and needs the width.
  const isSimulated = useChanges().length > 0;
  const filter = filterOf(url);
  const fold = FOLDS.find((known) => known === url.fold) ?? "auto";
  const { shown, isOutdated, isOfOtherWhatIf, error, sortAgain } = useListing(filter, fold);
  const { data: latestLayout, error: layoutError } = useQuery("matrixLayout", { groupBy: url.group });
  const isWide = useMediaQuery("(min-width: 75rem)");
  const isPhone = useMediaQuery("(max-width: 47.99rem)");
  // With room for it, the worst row is explained before anyone asks.
  const isOffering = isWide && !isSimulated && !isOfOtherWhatIf && shown?.filter.view !== "all";
  const { selection, isOpen, select, close } = useSelection(isOffering && shown ? worstOf(shown) : undefined);

  const problem = error ?? layoutError;
  if (!shown) return problem ? <Failure error={problem} /> : <Loading title="Checking the workloads" />;

  const layout = isOfOtherWhatIf ? undefined : latestLayout;
  const { rows, listing } = shown;

  function body(answer: Shown): ReactNode {
    if (problem && (isOutdated || !layout)) return <Failure error={problem} />;
    if (!layout) return <Skeleton lines={8} label="Checking the workloads" />;
    const matrix = { shown: answer, layout, groupBy: url.group, onSelect: isOutdated ? ignore : select };
    if (rows.ids.length === 0) return <NothingListed {...matrix} />;
    return isPhone ? <RowList {...matrix} /> : <Grid {...matrix} selection={selection} />;
  }

  const isLoading = isOutdated && !problem && layout !== undefined;
  const hasSummary = !isSimulated && !isOfOtherWhatIf && !(isOutdated && problem);
  return (
    <SavedAt value={status?.type === "files" ? status.asOf : undefined}>
      <div className={styles.dashboard}>
        <Scroller question={shown.question} isInert={isOpen && !isWide}>
          <div className={styles.top}>
            <SourceNotices />
            {problem && !isOutdated && layout && (
              <Notice tone="bad" role="alert" title="This is the last answer that podfit could give." text={problem} />
            )}
            {hasSummary && listing.totals[shown.filter.view] + rows.ids.length > 0 && (
              <Summary shown={shown} topCauses={isPhone ? 1 : 3} />
            )}
            {!isSimulated && <HistoryStrip />}
            <Toolbar
              filter={filter}
              fold={fold}
              groupBy={url.group}
              listing={isOfOtherWhatIf ? undefined : listing}
              layout={layout}
            />
          </div>
          <div className={styles.body} aria-busy={isLoading}>
            {body(shown)}
          </div>
          <div className={styles.arrivals} role="status">
            {!isOutdated && rows.arrived.size > 0 && (
              <Button variant="primary" size="sm" onClick={sortAgain}>
                {formatCount(rows.arrived.size, "new row")} at the end · Sort again
              </Button>
            )}
          </div>
          <Tour />
        </Scroller>
        {isOpen && (
          <SidePanel
            selection={selection}
            isSheet={!isWide}
            isOutdated={isOutdated && !url.row && !url.column}
            onClose={close}
          />
        )}
      </div>
    </SavedAt>
  );
}
