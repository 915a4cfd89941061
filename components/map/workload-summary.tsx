import type { ReactNode } from "react";
import { GLYPHS } from "@/components/charts/glyphs";
import { Swatch } from "@/components/charts/legend";
import { useLink } from "@/components/shell/use-link";
import { useMediaQuery } from "@/components/shell/use-media-query";
import { ButtonLink, IconButton } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { Muted, Section } from "@/components/ui/layout";
import { Paragraph, Prose } from "@/components/ui/prose";
import { Skeleton } from "@/components/ui/skeleton";
import { groupBy, sumBy } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import { plainText } from "@/lib/base/prose";
import { at, figureOf } from "@/lib/features/map/amounts";
import type { MapFix } from "@/lib/features/map/fixes";
import type { Chosen, ClusterMap, TileState, TileVerdict } from "@/lib/features/map/view";
import { changeMap, chooseWorkload } from "./address";
import styles from "./side.module.css";

const TITLE = "See what a fix opens";
const CLOSEST_FIRST: TileState[] = ["fits", "unknown", "full", "never", "closed"];

/** The nodes counted by the first thing that closes them. It also explains each glyph on the map. */
function Tally({ verdicts }: { verdicts: TileVerdict[] }): ReactNode {
  const closestFirst = verdicts.toSorted((a, b) => CLOSEST_FIRST.indexOf(a.state) - CLOSEST_FIRST.indexOf(b.state));
  const groups = groupBy(closestFirst, ({ state, kinds: [kind] }) => kind ?? (state === "fits" ? "fits" : "unknown"));
  return (
    <ul className={styles.facts} aria-label="Nodes by verdict">
      {[...groups].map(([glyph, group]) => (
        <li key={glyph}>
          <Swatch fill={(group[0] as TileVerdict).state} glyph={glyph} />
          <span>
            <b>
              {GLYPHS[glyph].word}: {counted(group.length, "node")}.
            </b>{" "}
            <Muted>{GLYPHS[glyph].meaning}</Muted>
          </span>
        </li>
      ))}
    </ul>
  );
}

function headlineOf({ bands }: ClusterMap, verdicts: TileVerdict[]): string {
  const having = (state: TileState): number => verdicts.filter((verdict) => verdict.state === state).length;
  if (having("fits") > 0) return `fits ${having("fits")} of ${counted(verdicts.length, "node")}`;
  if (having("unknown") > 0) return "may fit no node";
  return bands.some(({ verdict }) => verdict?.state === "scale-up") ? "needs a new node" : "fits no node";
}

function opens({ nodesAfter = [], newNodes = [], poolsAfter, verified }: MapFix): string {
  const added = sumBy(newNodes, ({ count }) => count);
  if (added > 0) return `It then fits the new ${added === 1 ? "node" : "nodes"}.`;
  if (nodesAfter.length === 0 && poolsAfter.length > 0) return `It opens ${listed(poolsAfter)}.`;
  if (nodesAfter.length === 0) return "podfit cannot tell which nodes this opens.";
  return `It ${verified ? "then fits" : "may then fit"} ${counted(nodesAfter.length, "node")}.`;
}

function FixChoice({ fixes, chosen }: { fixes: MapFix[]; chosen: number | undefined }): ReactNode {
  const options = [
    { title: "No fix: the cluster as it is", detail: "" },
    ...fixes.map((fix) => ({ ...fix, detail: opens(fix) })),
  ];
  const choose = (number: number): void => changeMap({ fix: number > 0 ? String(number) : undefined });
  // On a narrow screen the map is below these, and must not be pushed out of sight.
  if (useMediaQuery("(max-width: 63.99rem)")) {
    const titles = options.map(({ title }, number) => ({ value: String(number), label: plainText(title) }));
    return (
      <Select label={TITLE} options={titles} value={String(chosen ?? 0)} onChange={(value) => choose(Number(value))} />
    );
  }
  return (
    <Section title={TITLE}>
      <div role="radiogroup" aria-label="Fix" className={styles.fixes}>
        {options.map(({ title, detail }, number) => (
          <label key={title}>
            <input type="radio" name="fix" checked={number === (chosen ?? 0)} onChange={() => choose(number)} />
            <span>
              <Prose text={title} />
              {detail && <small>{detail}</small>}
            </span>
          </label>
        ))}
      </div>
    </Section>
  );
}

interface WorkloadSummaryProps {
  map: ClusterMap;
  chosen: Chosen;
  /** Undefined while they are being searched for. */
  fixes: MapFix[] | undefined;
  /** Counted from 1. */
  fix: number | undefined;
}

export function WorkloadSummary({ map, chosen, fixes, fix }: WorkloadSummaryProps): ReactNode {
  const { kind, namespace, name, running, waiting, summary, asked, pod } = chosen;
  const link = useLink("row", "whatif");
  const verdicts = map.bands.flatMap(({ tiles }) => tiles.flatMap(({ verdict }) => verdict ?? []));
  const requests = map.resources.flatMap((resource, slot) =>
    resource !== "pods" && at(asked, slot) > 0 ? figureOf(resource, at(asked, slot)) : [],
  );
  return (
    <>
      <div>
        <div className={styles.heading}>
          <h2>
            {name} {headlineOf(map, verdicts)}
            {fix !== undefined && " today"}
          </h2>
          <IconButton icon="close" label="Choose no workload" onClick={() => chooseWorkload(undefined)} />
        </div>
        <p className={styles.lead}>
          {kind} in {namespace}: {running} running, {waiting} waiting. {kind === "StatefulSet" ? `Pod ${pod}` : "A pod"}{" "}
          requests {listed(requests) || "nothing"}.
        </p>
      </div>
      <Paragraph className={styles.sentence} text={summary} />
      <div className={styles.wideOnly}>
        <Tally verdicts={verdicts} />
      </div>
      {!fixes && <Skeleton lines={2} label="Looking for fixes" />}
      {fixes && fixes.length > 0 && <FixChoice fixes={fixes} chosen={fix} />}
      <div>
        <ButtonLink href={link("/")} size="sm" icon="arrow-right">
          Evidence and commands
        </ButtonLink>
      </div>
    </>
  );
}
