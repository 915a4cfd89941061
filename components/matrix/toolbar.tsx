import type { ReactNode } from "react";
import { changeView } from "@/components/shell/use-view-state";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { Popover } from "@/components/ui/popover";
import { Segmented } from "@/components/ui/segmented";
import { plainText } from "@/lib/base/prose";
import type { RowFilter } from "@/lib/features/matrix/filter";
import type { Layout } from "@/lib/features/matrix/layout";
import type { Listing } from "@/lib/features/matrix/listing";
import { FOLDS, type Fold, VIEWS, type View } from "@/lib/features/matrix/states";
import { STATE_LOOKS } from "./looks";
import { WhatIfBar } from "./panels";
import { SearchBox } from "./search-box";
import styles from "./toolbar.module.css";

interface ToolbarProps {
  filter: RowFilter;
  groupBy?: string;
  fold: Fold;
  /** These two are absent while the answer under new what-if changes is awaited. */
  listing?: Listing;
  layout?: Layout;
}

interface Option {
  value: string;
  label: string;
}

const VIEW_WORDS: Record<View, string> = { pending: "Pending", misplaced: "Misplaced", all: "All" };

const FOLD_WORDS: Record<Fold, string> = {
  auto: "Grouped",
  release: "By release",
  namespace: "By namespace",
  cause: "By cause",
  none: "Ungrouped",
};

const COMMON_LABELS: Option[] = [
  { value: "topology.kubernetes.io/zone", label: "By zone" },
  { value: "node.kubernetes.io/instance-type", label: "By instance type" },
  { value: "kubernetes.io/hostname", label: "By node" },
];

const named = (value: string): Option => ({ value, label: value });

export function showView(view: View): void {
  const cleared = { cause: undefined, state: undefined, row: undefined, column: undefined };
  changeView({ view: view === "pending" ? undefined : view, ...cleared });
}

export function clearFilters(): void {
  changeView({ q: undefined, ns: undefined, pool: undefined, cause: undefined, state: undefined });
}

/** A value from the URL stays among the choices after the cluster has lost it. */
function choices(blank: string, options: Option[], value: string | undefined): { options: Option[]; value: string } {
  const lost = value && !options.some((option) => option.value === value) ? [named(value)] : [];
  return { options: [{ value: "", label: blank }, ...options, ...lost], value: value ?? "" };
}

function Filters({ filter, listing, layout }: ToolbarProps): ReactNode {
  const { namespaces = [], causes: tallies = [], states: counts = [] } = listing ?? {};
  const causes = tallies.map(({ key, title }) => ({ value: key, label: plainText(title) }));
  const states = counts.map(({ state }) => ({ value: state, label: STATE_LOOKS[state].word }));
  const filters = [
    { key: "ns", label: "Namespace", ...choices("Every namespace", namespaces.map(named), filter.namespace) },
    {
      key: "pool",
      label: "Intended or present pool",
      ...choices("Any pool", (layout?.pools ?? []).map(named), filter.pool),
    },
    { key: "cause", label: "Cause", ...choices("Any cause", causes, filter.cause) },
    { key: "state", label: "State", ...choices("Any state", states, filter.state) },
  ];
  const active = filters.filter(({ value }) => value).length;
  return (
    <>
      <Popover label="Filters" trigger={<Button icon="filter">Filter{active > 0 && ` · ${active}`}</Button>}>
        {filters.map(({ key, ...select }) => (
          <Select key={key} {...select} onChange={(value) => changeView({ [key]: value })} />
        ))}
      </Popover>
      {active > 0 && (
        <Button variant="ghost" icon="close" onClick={clearFilters}>
          Clear
        </Button>
      )}
    </>
  );
}

export function Toolbar(props: ToolbarProps): ReactNode {
  const { filter, fold, groupBy, listing, layout } = props;
  const labels = layout?.labels ?? [];
  const views = VIEWS.map((view) => ({
    value: view,
    label: (
      <>
        {VIEW_WORDS[view]}{" "}
        <span className={styles.count}>
          {listing?.totals[view].toLocaleString("en")}
          {view === "misplaced" && Boolean(listing?.unjudged) && "+"}
        </span>
      </>
    ),
  }));
  const groupings = [
    ...COMMON_LABELS.filter(({ value }) => labels.includes(value)),
    ...labels.filter((key) => !COMMON_LABELS.some(({ value }) => value === key)).map(named),
  ];

  return (
    <div className={styles.toolbar} data-tour="views">
      <Segmented label="View" options={views} value={filter.view} onChange={showView} />
      <SearchBox value={filter.search ?? ""} />
      <Filters {...props} />
      <div className={styles.folding} title="Group the rows">
        <Select
          label="Group rows by"
          hideLabel
          options={FOLDS.map((value) => ({ value, label: FOLD_WORDS[value] }))}
          value={fold}
          onChange={(value) => changeView({ fold: value === "auto" ? undefined : value })}
        />
      </div>
      <div className={styles.grouping} title="Group the nodes">
        <Select
          label="Columns"
          hideLabel
          {...choices("By pool", groupings, groupBy)}
          onChange={(group) => changeView({ group, column: undefined })}
        />
      </div>
      <WhatIfBar />
    </div>
  );
}
