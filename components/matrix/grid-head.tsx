// biome-ignore-all lint/a11y/useSemanticElements: a table cannot be laid out in part
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus, and names its active cell

import { memo, type ReactNode, useMemo } from "react";
import { Glyph } from "@/components/charts/glyph";
import { useQuery } from "@/components/data/use-query";
import { Icon } from "@/components/ui/icon";
import { ShortName } from "@/components/ui/short-name";
import { useTrickle } from "@/components/ui/use-trickle";
import { isSameJson } from "@/lib/base/json-tree";
import type { ColumnView, Layout } from "@/lib/features/matrix/layout";
import { type NamePart, nameParts } from "@/lib/features/matrix/name-parts";
import type { ColumnUsage, Load, LoadName } from "@/lib/features/matrix/usage";
import grid from "./grid.module.css";
import styles from "./grid-head.module.css";
import { type PlacedColumn, placeAt } from "./grid-places";
import { isTight, LOAD_WORDS, LoadBar, loadFigure } from "./load-bar";
import { formatCount } from "./looks";
import type { Lines } from "./use-lines";

interface HeadProps {
  layout: Layout;
  columns: PlacedColumn[];
  /** The columns whose taints and load to ask for. */
  fetched: string[];
  groupBy?: string;
  groups: Lines["all"];
  cursor?: number;
  selected?: string;
}

const HEADS_PER_FRAME = 4;

function describeColumn({ name, nodes, canGrow }: ColumnView, usage: ColumnUsage | undefined): string {
  const { taints = [], outOfService, loads = {} } = usage ?? {};
  const requested = (Object.entries(loads) as [LoadName, Load][])
    .filter(([, { allocatable }]) => allocatable > 0)
    .map(([resource, load]) => `${LOAD_WORDS[resource]} ${loadFigure(resource, load)}`);
  return [
    `${name} has ${formatCount(nodes, "node")}${canGrow ? " and can grow" : ""}.`,
    outOfService && `Cordoned or not ready: ${outOfService}.`,
    ...taints.map(
      (taint) => `Taint ${taint.text}${taint.nodes < nodes ? ` on ${formatCount(taint.nodes, "node")}` : ""}.`,
    ),
    requested.length > 0 && `Requested: ${requested.join(", ")}.`,
  ]
    .filter(Boolean)
    .join("\n");
}

function Taints({ taints, nodes }: { taints: ColumnUsage["taints"]; nodes: number }): ReactNode {
  const [first] = taints;
  if (!first) return <span>{nodes > 0 && "none"}</span>;
  return (
    <span className={styles.taints}>
      {taints.slice(0, 3).map(({ text }) => (
        <Glyph key={text} name="taint" />
      ))}
      <span>{first.nodes < nodes ? `on ${first.nodes}` : first.short}</span>
    </span>
  );
}

function Nodes({ column: { nodes, canGrow }, usage }: { column: ColumnView; usage?: ColumnUsage }): ReactNode {
  return (
    <span className={styles.nodes}>
      {nodes.toLocaleString("en")}
      <span className="visually-hidden"> nodes</span>
      {canGrow && <Glyph name="scale-up" />}
      {Boolean(usage?.outOfService) && (
        <b>
          <Glyph name="cordon" />
          {usage?.outOfService}
        </b>
      )}
      {usage?.loads && isTight(usage.loads.pods) && (
        <b>
          <Glyph name="pods" />
          {loadFigure("pods", usage.loads.pods)}
        </b>
      )}
    </span>
  );
}

interface ColumnHeadProps {
  column: PlacedColumn;
  name: NamePart[];
  usage?: ColumnUsage;
  loads: LoadName[];
  isSelected: boolean;
  isCursor: boolean;
}

const ColumnHead = memo(function ColumnHead({ column, name, usage, loads, ...marks }: ColumnHeadProps): ReactNode {
  const words = describeColumn(column, usage);
  return (
    <div
      role="columnheader"
      aria-selected={marks.isSelected}
      aria-label={words}
      title={words}
      className={styles.column}
      {...placeAt(-1, column.index, marks.isCursor)}
    >
      <strong>
        <ShortName parts={name} />
      </strong>
      <Nodes column={column} usage={usage} />
      {usage && <Taints taints={usage.taints} nodes={column.nodes} />}
      {usage && loads.map((load) => <LoadBar key={load} name={load} load={usage.loads?.[load]} />)}
    </div>
  );
}, isSameJson);

/** Each pool's name, size, taints and load. The corner names the lines. */
export function GridHead({ layout, columns, fetched, groupBy, groups, cursor, selected }: HeadProps): ReactNode {
  const { data, loading } = useQuery("poolUsage", { columns: fetched, groupBy });
  const due = new Map(columns.map(({ id }) => [id, data?.find((usage) => usage.id === id)]));
  const usages = useTrickle(due, (usage, last) => (isSameJson(usage, last) ? 0 : 1 / HEADS_PER_FRAME));
  const isBusy = loading || [...due].some(([id, usage]) => usage && !usages.has(id));
  const partsOf = useMemo(() => nameParts(layout.columns.map(({ name }) => name)), [layout.columns]);
  const loads: LoadName[] = layout.hasGpus ? ["cpu", "memory", "gpus"] : ["cpu", "memory"];
  const foldAll = groups && (groups.areFolded ? "Unfold all" : "Fold all");
  return (
    <div role="row" aria-rowindex={1} aria-busy={isBusy} className={`${grid.line} ${styles.head}`}>
      <div
        role="columnheader"
        aria-label={foldAll ? `Workload. ${foldAll}` : "Workload"}
        className={styles.corner}
        {...placeAt(-1, -1, cursor === -1)}
      >
        {foldAll && (
          <span className={styles.foldAll}>
            <Icon name={groups.areFolded ? "chevron-right" : "chevron-down"} /> {foldAll}
          </span>
        )}
        <span className={styles.key}>
          <span>Nodes</span>
          <span>Taints</span>
          {loads.map((name) => (
            <span key={name}>{LOAD_WORDS[name]} requested</span>
          ))}
        </span>
      </div>
      {columns.map((column) => (
        <ColumnHead
          key={column.id}
          column={column}
          name={partsOf(column.name)}
          usage={usages.get(column.id)}
          loads={loads}
          isSelected={column.id === selected}
          isCursor={cursor === column.index}
        />
      ))}
      <div className={`${grid.cause} ${styles.why}`} aria-hidden="true">
        Why
      </div>
    </div>
  );
}
