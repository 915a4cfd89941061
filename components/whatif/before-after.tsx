import { type ReactNode, useState } from "react";
import { type FillName, fillStyle } from "@/components/charts/fills";
import { Legend } from "@/components/charts/legend";
import { Meter, type MeterPart } from "@/components/charts/meter";
import { useMediaQuery } from "@/components/shell/use-media-query";
import { openRow } from "@/components/shell/use-view-state";
import { Button } from "@/components/ui/button";
import { Muted } from "@/components/ui/layout";
import type { Tone } from "@/components/ui/tone";
import { sumBy } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import { fallsShort, goesDown, lostBy } from "@/lib/features/whatif/gist";
import type { UpgradeView } from "@/lib/features/whatif/upgrades";
import type { WorkloadOutcome } from "@/lib/features/whatif/workloads";
import styles from "./before-after.module.css";

/** Up to this many replicas are drawn one by one. */
const MOST_UNITS = 10;
const SHOWN_AT_FIRST = { wide: 15, narrow: 6 };
const MEANINGS = new Map<FillName, string>([
  ["good", "Runs before and after"],
  ["short", "Lost"],
  ["chosen", "Starts running"],
  ["unknown", "Cannot be judged"],
  ["closed", "Wanted, but not running"],
  ["free", "No longer wanted"],
]);

function partsOf({ before, after, wanted, unknown }: WorkloadOutcome): MeterPart[] {
  const stopped = Math.max(0, before - after - unknown);
  const unwanted = Math.min(stopped, Math.max(0, before - wanted));
  return [
    { fill: "good", value: Math.min(before, after) },
    { fill: "chosen", value: Math.max(0, after - before) },
    { fill: "unknown", value: unknown },
    { fill: "short", value: stopped - unwanted },
    { fill: "free", value: unwanted },
    { fill: "closed", value: Math.max(0, wanted - Math.max(before, after + unknown)) },
  ];
}

function fateOf(workload: WorkloadOutcome): { word: string; tone: Tone } {
  const { before, after, wanted, unknown, held, orderDependent } = workload;
  const lost = lostBy(workload);
  if (lost > 0) return goesDown(workload) ? { word: "Down", tone: "bad" } : { word: `Loses ${lost}`, tone: "warn" };
  if (unknown > 0) return { word: "Unknown", tone: "unknown" };
  if (held > 0) return { word: "Blocks drain", tone: "warn" };
  if (orderDependent) return { word: "At risk", tone: "warn" };
  if (fallsShort(workload)) return { word: `Lacks ${wanted - after}`, tone: "warn" };
  if (after > before) return { word: `Gains ${after - before}`, tone: "good" };
  return { word: after < before ? "Shrinks" : "Moves", tone: "neutral" };
}

function Units({ parts }: { parts: MeterPart[] }): ReactNode {
  const total = sumBy(parts, ({ value }) => value);
  if (total > MOST_UNITS) return <Meter parts={parts} total={total} />;
  return parts.flatMap(({ fill, value }) =>
    // biome-ignore lint/suspicious/noArrayIndexKey: replicas are alike
    Array.from({ length: value }, (_, index) => <i key={`${fill} ${index}`} style={fillStyle(fill)} />),
  );
}

function Line({ workload }: { workload: WorkloadOutcome }): ReactNode {
  const { kind, namespace, name, row, before, after } = workload;
  const { word, tone } = fateOf(workload);
  return (
    <li data-tone={tone}>
      <button type="button" title={`${kind} ${namespace}/${name}`} onClick={() => openRow(row)}>
        {name} <small>{namespace}</small>
      </button>
      <span className={styles.units}>
        <Units parts={partsOf(workload)} />
      </span>
      <span className={styles.counts}>
        {before}
        <span aria-hidden="true"> → </span>
        <span className="visually-hidden"> replicas run before, and after </span>
        <b>{after}</b>
      </span>
      <b className={styles.fate}>{word}</b>
    </li>
  );
}

/** Each workload's running replicas before and after, those that lose replicas first. */
export function BeforeAfter({ workloads, more }: { workloads: WorkloadOutcome[]; more: number }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const screen = useMediaQuery("(max-width: 40rem)") ? "narrow" : "wide";
  // Workloads that only move matter least, so they come last and are the first to be left out.
  const ranked = workloads.toSorted(
    (a, b) => Number(fateOf(a).tone === "neutral") - Number(fateOf(b).tone === "neutral"),
  );
  const shown = showsAll ? ranked : ranked.slice(0, SHOWN_AT_FIRST[screen]);
  const fills = new Set(shown.flatMap(partsOf).flatMap(({ fill, value }) => (value > 0 ? fill : [])));
  return (
    <figure className={styles.figure} aria-label="Running replicas, before and after">
      <figcaption>
        <b>Running replicas, before → after</b>
        <Legend entries={[...MEANINGS].filter(([fill]) => fills.has(fill)).map(([fill, label]) => ({ fill, label }))} />
      </figcaption>
      <ul className={styles.lines}>
        {shown.map((workload) => (
          <Line key={workload.row} workload={workload} />
        ))}
      </ul>
      {shown.length < ranked.length ? (
        <Button size="sm" variant="ghost" icon="chevron-down" onClick={() => setShowsAll(true)}>
          {counted(ranked.length - shown.length + more, "more workload")}
        </Button>
      ) : (
        more > 0 && <Muted>And {more} more, which podfit whatif lists.</Muted>
      )}
    </figure>
  );
}

const UPGRADE_STEPS = [
  { state: "replaced", fill: "good", word: "replaced" },
  { state: "stalled", fill: "short", word: "cannot be drained" },
  { state: "waiting", fill: "closed", word: "never reached" },
] as const;

/** How far an upgrade gets through its pool's nodes. */
export function UpgradeProgress({ upgrade: { pool, nodes } }: { upgrade: UpgradeView }): ReactNode {
  const steps = UPGRADE_STEPS.map((step) => ({
    ...step,
    value: nodes.filter(({ state }) => state === step.state).length,
  }));
  const entries = steps.flatMap(({ fill, word, value }) => (value > 0 ? { fill, label: `${value} ${word}` } : []));
  return (
    <figure className={styles.figure}>
      <figcaption>
        <b>Nodes of pool {pool}</b>
        <Legend entries={entries} />
      </figcaption>
      <span className={styles.units}>
        <Meter parts={steps} total={nodes.length} />
      </span>
    </figure>
  );
}
