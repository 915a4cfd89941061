import type { ReactNode } from "react";
import { Swatch } from "@/components/charts/legend";
import { Muted, Section } from "@/components/ui/layout";
import { Code, Prose } from "@/components/ui/prose";
import { groupBy, sumBy } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import { codes } from "@/lib/base/prose";
import { fullestSlot, isFull, resourceLabel, shareAt, usageText } from "@/lib/features/map/amounts";
import type { Band, ClusterMap } from "@/lib/features/map/view";
import { strandedFigures } from "./looks";
import styles from "./side.module.css";
import { WorkloadList } from "./workload-list";

const MOST_POOLS = 5;

function headline(full: Band[]): string {
  if (full.length === 0) return "No pool is full";
  const names = full.map(({ name }) => name);
  return full.length === 1 ? `Pool ${codes(names)} is full` : `Pools ${codes(names, "and", 3)} are full`;
}

/** Why a pool's capacity is stranded: "1 node is cordoned and 2 nodes are out of memory". */
function strandedBecause({ tiles }: Band): string {
  const causes = groupBy(
    tiles.filter(({ stranded }) => stranded),
    ({ condition, exhausted = "" }) => condition ?? `out of ${resourceLabel(exhausted)}`,
  );
  return listed([...causes].map(([cause, { length }]) => `${counted(length, "node is", "nodes are")} ${cause}`));
}

/** What the map says while no workload is chosen. */
export function CapacitySummary({ map: { bands, resources } }: { map: ClusterMap }): ReactNode {
  const share = (band: Band): number => shareAt(band, fullestSlot(band));
  const byFullness = bands.toSorted((a, b) => share(b) - share(a));
  const full = byFullness.filter(isFull);
  const [fullest] = byFullness;
  const slot = fullest ? fullestSlot(fullest) : 0;
  const resource = resources[slot] ?? "";
  const nodes = sumBy(bands, ({ tiles }) => tiles.length);
  const wasteful = byFullness.filter((band) => strandedFigures(resources, band).length > 0);
  return (
    <>
      <div>
        <h2>
          <Prose text={headline(full)} />
        </h2>
        <p className={styles.lead}>
          {fullest && (
            <>
              Pods request {usageText(resource, fullest, slot)} of the {resourceLabel(resource)} in{" "}
              {full.length === 1 ? (
                "that pool"
              ) : (
                <>
                  the fullest, <Code>{fullest.name}</Code>
                </>
              )}
              .{" "}
            </>
          )}
          The map has {counted(nodes, "node")} in {counted(bands.length, "pool")}.
        </p>
      </div>
      {wasteful.length > 0 && (
        <div className={styles.wideOnly}>
          <Section title="Free, but no pod can use it">
            <ul className={styles.facts}>
              {wasteful.slice(0, MOST_POOLS).map((band) => (
                <li key={band.name}>
                  <Swatch fill="stranded" />
                  <span>
                    <b>{listed(strandedFigures(resources, band))}</b> in pool <Code>{band.name}</Code>, where{" "}
                    {strandedBecause(band)}.
                  </span>
                </li>
              ))}
            </ul>
            {wasteful.length > MOST_POOLS && (
              <Muted>And in {counted(wasteful.length - MOST_POOLS, "more pool")}.</Muted>
            )}
          </Section>
        </div>
      )}
      <div className={styles.wideOnly}>
        <Section title="Choose a workload to see where it fits">
          <WorkloadList />
        </Section>
      </div>
    </>
  );
}
