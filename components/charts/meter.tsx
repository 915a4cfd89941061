import type { ReactNode } from "react";
import { sumBy } from "@/lib/base/collections";
import styles from "./charts.module.css";
import { type FillName, fillStyle } from "./fills";

export interface MeterPart {
  value: number;
  fill: FillName;
}

interface MeterProps {
  /** Drawn one after another, from the left. */
  parts: readonly MeterPart[];
  /** All that there is. If the parts add up to more, they overhang a line at this value. */
  total: number;
}

/** A bar as wide as its container and as high as `--meter-height`. A screen reader skips it, so say the same in words. */
export function Meter({ parts, total }: MeterProps): ReactNode {
  const sum = sumBy(parts, ({ value }) => value);
  const percent = (value: number): string => `${(100 * value) / (Math.max(total, sum) || 1)}%`;
  return (
    <span className={styles.meter} aria-hidden="true">
      {parts.map(
        ({ value, fill }, index) =>
          // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity besides its place
          value > 0 && <i key={index} style={{ ...fillStyle(fill), width: percent(value) }} />,
      )}
      {sum > total && <b style={{ left: percent(total) }} />}
    </span>
  );
}
