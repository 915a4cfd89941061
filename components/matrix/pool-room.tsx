"use client";

import type { ReactNode } from "react";
import { useQuery } from "@/components/data/use-query";
import { Muted, Section } from "@/components/ui/layout";
import { counted } from "./looks";
import styles from "./pool-room.module.css";

const NEARLY_FULL = 0.85;

function Share({ label, share }: { label: string; share: number }): ReactNode {
  const percent = `${Math.round(share * 100)}%`;
  return (
    <span className={styles.share} data-tone={share >= NEARLY_FULL ? "warn" : "neutral"}>
      <span>{label}</span>
      <span className={styles.track}>
        <i style={{ width: percent }} />
      </span>
      <b>{percent}</b>
    </span>
  );
}

/** Which pool will fill up first. */
export function PoolRoom({ onSelect }: { onSelect: (pool: string) => void }): ReactNode {
  const { data: pools } = useQuery("poolUsage", {});
  if (!pools?.length) return null;
  return (
    <div className={styles.room}>
      <Section title="How full each pool is" aside={<Muted>Requests, not usage</Muted>}>
        <div className={styles.pools}>
          {pools.map(({ id, name, nodes, pods, canGrow, shares }) => (
            <button key={id} type="button" onClick={() => onSelect(id)}>
              <strong>{name}</strong>
              <small>
                {[counted(nodes, "node"), shares && counted(pods, "pod"), canGrow && "can grow"]
                  .filter(Boolean)
                  .join(" · ")}
              </small>
              {shares && <Share label="CPU" share={shares.cpu} />}
              {shares && <Share label="Memory" share={shares.memory} />}
            </button>
          ))}
        </div>
      </Section>
    </div>
  );
}
