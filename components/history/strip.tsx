import Link from "next/link";
import type { ReactNode } from "react";
import { useQuery } from "@/components/data/use-query";
import { useLink } from "@/components/shell/use-link";
import { counted } from "@/lib/base/english";
import { totalsOf } from "@/lib/features/history/series";
import { lengthOf } from "@/lib/features/history/words";
import styles from "./strip.module.css";
import { WaitingChart } from "./waiting-chart";

/** One line above the matrix: waiting pods by cause over the last day. Files have no history, and get none. */
export function HistoryStrip(): ReactNode {
  const { data } = useQuery("historyStrip", {});
  const link = useLink();
  if (!data) return null;
  const peak = Math.max(0, ...totalsOf(data.causes));
  return (
    <Link
      className={styles.strip}
      href={link("/history")}
      prefetch={false}
      title={data.causes.map(({ title }) => title).join(", ")}
    >
      <span>Waiting, last {lengthOf(data.period)}</span>
      <WaitingChart series={data} gaps={data.gaps} />
      <span>{peak > 0 ? `peak ${counted(peak, "pod")}` : "none yet"} ›</span>
    </Link>
  );
}
