import { Fragment, type ReactNode } from "react";
import { useQuery } from "@/components/data/use-query";
import { Muted, Section } from "@/components/ui/layout";
import type { LoadName } from "@/lib/features/matrix/usage";
import { LOAD_WORDS, LoadBar } from "./load-bar";
import { formatCount } from "./looks";
import type { MatrixProps } from "./matrix-props";
import styles from "./pool-room.module.css";

const MOST_POOLS = 60;
const LOADS: LoadName[] = ["cpu", "memory", "pods", "gpus"];

/** Which pool will fill up first, for a screen that has no column headers. */
export function PoolRoom({ layout: { columns }, groupBy, onSelect }: MatrixProps): ReactNode {
  const shown = columns.slice(0, MOST_POOLS);
  const { data } = useQuery("poolUsage", { columns: shown.map(({ id }) => id), groupBy });
  if (!data?.length) return null;
  const usage = new Map(data.map((each) => [each.id, each]));
  const aside = `Requests, not usage${columns.length > shown.length ? `. The first ${MOST_POOLS} of ${columns.length}` : ""}`;
  return (
    <div className={styles.room}>
      <Section title={`How full each ${groupBy ? "group of nodes" : "pool"} is`} aside={<Muted>{aside}</Muted>}>
        <div className={styles.pools}>
          {shown.map(({ id, name, nodes, canGrow }) => {
            const { loads, taints = [] } = usage.get(id) ?? {};
            const facts = [formatCount(nodes, "node"), canGrow && "can grow", taints.length > 0 && "tainted"];
            return (
              <button key={id} type="button" onClick={() => onSelect({ column: id })}>
                <strong>{name}</strong>
                <small>{facts.filter(Boolean).join(" · ")}</small>
                {LOADS.filter((load) => loads?.[load].allocatable).map((load) => (
                  <Fragment key={load}>
                    <span>{LOAD_WORDS[load]}</span>
                    <LoadBar name={load} load={loads?.[load]} />
                  </Fragment>
                ))}
              </button>
            );
          })}
        </div>
      </Section>
    </div>
  );
}
