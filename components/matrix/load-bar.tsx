import type { ReactNode } from "react";
import { Meter } from "@/components/charts/meter";
import { TIGHT_SHARE } from "@/lib/features/map/amounts";
import type { Load, LoadName } from "@/lib/features/matrix/usage";
import styles from "./load-bar.module.css";

export const LOAD_WORDS: Record<LoadName, string> = { cpu: "CPU", memory: "Memory", gpus: "GPUs", pods: "Pod slots" };

export function isTight({ requested, allocatable }: Load): boolean {
  return allocatable > 0 && requested >= allocatable * TIGHT_SHARE;
}

/** GPUs are few enough to count. A share is rounded down, so that 100% means full. */
export function loadFigure(name: LoadName, { requested, allocatable }: Load): string {
  return name === "gpus" ? `${requested}/${allocatable}` : `${Math.floor((100 * requested) / allocatable)}%`;
}

/** How much of a pool its pods have requested. It is blank for a resource that the pool lacks. */
export function LoadBar({ name, load }: { name: LoadName; load?: Load }): ReactNode {
  if (!load?.allocatable) return <span className={styles.load} />;
  return (
    <span className={styles.load} data-tight={isTight(load) || undefined}>
      <Meter parts={[{ value: load.requested, fill: isTight(load) ? "tight" : "used" }]} total={load.allocatable} />
      <span>{loadFigure(name, load)}</span>
    </span>
  );
}
