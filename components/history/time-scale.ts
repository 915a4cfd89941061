import type { CSSProperties } from "react";
import { percentOf } from "@/components/charts/percent-of";
import type { Period } from "@/lib/features/history/records";

/** Where a time lies in the period, from 0 to 100. */
function percentAt(time: string, { start, end }: Period): number {
  return percentOf(Date.parse(end) - Date.parse(start) || 1)(Date.parse(time) - Date.parse(start));
}

export function placeAt(time: string, period: Period): CSSProperties {
  return { left: `${percentAt(time, period)}%` };
}

export function placeAcross(span: Period, period: Period): CSSProperties {
  const left = percentAt(span.start, period);
  return { left: `${left}%`, width: `${percentAt(span.end, period) - left}%` };
}
