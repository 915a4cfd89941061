import type { ReactNode } from "react";
import { useStatus } from "@/components/data/use-status";
import { Loading } from "@/components/shell/loading";
import { Button, ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { formatCount } from "./looks";
import type { MatrixProps } from "./matrix-props";
import styles from "./nothing-listed.module.css";
import { PoolRoom } from "./pool-room";
import { clearFilters, showView } from "./toolbar";

const HEALTHY = {
  pending: { title: "Nothing is waiting", text: "Every pod has a node and has started." },
  misplaced: { title: "Nothing is misplaced", text: "No running pod has strayed from its intended pool." },
  all: { title: "No workloads", text: "Nothing runs here yet." },
};

function Verdict({ shown: { filter, listing }, layout }: MatrixProps): ReactNode {
  const namespace = useStatus()?.namespace;
  const { view } = filter;
  const { totals } = listing;
  const showAll = view !== "all" && totals.all > 0 && (
    <Button onClick={() => showView("all")}>Show all workloads</Button>
  );

  if (view === "misplaced" && listing.unjudged > 0) {
    return (
      <Loading title="Looking at the running pods" progress={`${formatCount(listing.unjudged, "workload")} to go`} />
    );
  }
  if (totals[view] > 0) {
    const actions = (
      <>
        <Button onClick={clearFilters}>Clear the filters</Button>
        {showAll}
      </>
    );
    return <EmptyState icon="search" title="No workload here matches" actions={actions} />;
  }
  if (!layout.sawEverything) {
    return (
      <EmptyState icon="question" tone="unknown" title="Nothing found in what could be read" actions={showAll}>
        Some pods or nodes were not read, so this does not show that the cluster is healthy.
      </EmptyState>
    );
  }
  const other = view === "pending" ? "misplaced" : "pending";
  const actions = (
    <>
      {totals[other] > 0 && (
        <Button variant="primary" onClick={() => showView(other)}>
          See {formatCount(totals[other], `${other} workload`)}
        </Button>
      )}
      {showAll}
      <ButtonLink href="/check">Check a manifest</ButtonLink>
    </>
  );
  return (
    <EmptyState icon="check-circle" tone="good" title={HEALTHY[view].title} actions={actions}>
      {namespace && `In namespace ${namespace}: `}
      {HEALTHY[view].text}{" "}
      {view === "pending" &&
        (layout.sawWorkloads
          ? "No workload lacks its pods."
          : "Not all workloads were read, so one with no pods would not show.")}
    </EmptyState>
  );
}

/** An empty list: why it is empty and, on a healthy cluster, how much room is left. */
export function NothingListed(props: MatrixProps): ReactNode {
  const { listing, filter } = props.shown;
  return (
    <div className={styles.nothing}>
      <Verdict {...props} />
      {listing.totals[filter.view] === 0 && <PoolRoom {...props} />}
    </div>
  );
}
