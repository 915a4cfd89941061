import { memo, type ReactNode } from "react";
import { Glyph } from "@/components/charts/glyph";
import { GLYPHS } from "@/components/charts/glyphs";
import { Swatch } from "@/components/charts/legend";
import { Meter } from "@/components/charts/meter";
import type { Tone } from "@/components/ui/tone";
import { groupBy, maxBy } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import { at, briefFigureOf, fullestSlot, isFull, isGone, resourceLabel, usageText } from "@/lib/features/map/amounts";
import type { Band, MapColumn } from "@/lib/features/map/view";
import { changeMap } from "./address";
import styles from "./heads.module.css";
import { strandedFigures } from "./looks";
import { partsOf, shortLabel } from "./resource-bar";

/** A pool's status, in a word or two. */
function statusOf(resources: readonly string[], band: Band): { text: string; tone: Tone } | undefined {
  const { verdict, tiles } = band;
  const opened = tiles.filter(({ isOpened }) => isOpened).length;
  if (opened > 0) return { text: `Fix opens ${opened}`, tone: "good" };
  if (band.isOpened) return { text: "Fix opens it", tone: "good" };
  if (tiles.length > 0 && tiles.every(isGone)) return { text: "Gone", tone: "bad" };
  if (verdict?.state === "scale-up") return { text: "Can add a node", tone: "info" };
  if (verdict?.state === "unknown") return { text: "Unknown", tone: "unknown" };
  const fit = tiles.filter((tile) => tile.verdict?.state === "fits").length;
  if (fit > 0) return { text: `Fits on ${fit}`, tone: "good" };
  if (verdict) return verdict.isMeant ? { text: "Intended pool", tone: "bad" } : undefined;
  return isFull(band)
    ? { text: `Full: ${resourceLabel(resources[fullestSlot(band)] ?? "")}`, tone: "warn" }
    : undefined;
}

/** What small tiles have no room to say: the commonest refusal, or how full the pool is. */
function Gist({ resources, band, isBrief }: Omit<PoolHeadProps, "slots" | "hasCards">): ReactNode {
  const kinds = band.tiles.flatMap(({ verdict }) => verdict?.kinds[0] ?? []);
  const [kind] =
    maxBy(
      groupBy(kinds, (kind) => kind),
      ([, { length }]) => length,
    ) ?? [];
  const slot = fullestSlot(band);
  const resource = resources[slot] ?? "";
  if (kind) {
    return (
      <small>
        <Glyph name={kind} /> {GLYPHS[kind].word}
      </small>
    );
  }
  if (!isBrief || at(band.allocatable, slot) === 0) return null;
  return (
    <small>
      {shortLabel(resource)} {usageText(resource, band, slot)}
    </small>
  );
}

interface PoolHeadProps {
  resources: readonly string[];
  band: Band;
  slots: number[];
  isBrief: boolean;
  hasCards: boolean;
}

export const PoolHead = memo(function PoolHead({
  resources,
  band,
  slots,
  isBrief,
  hasCards,
}: PoolHeadProps): ReactNode {
  const status = statusOf(resources, band);
  const stranded = strandedFigures(resources, band, briefFigureOf).join(", ");
  const metered = slots.filter((slot) => at(band.allocatable, slot) > 0);
  const real = band.tiles.filter((tile) => tile.allocatable.length > 0 && !isGone(tile)).length;
  const hasLost = band.tiles.some(({ condition }) => condition === "unreachable");
  return (
    <>
      <div className={styles.line}>
        <button
          type="button"
          title={`Show only pool ${band.name}`}
          onClick={() => changeMap({ pool: band.name, zoom: undefined })}
        >
          {band.name}
        </button>
        <small>{hasLost ? `${real} of ${band.tiles.length} up` : counted(real, "node")}</small>
        {!status && !hasCards && <Gist resources={resources} band={band} isBrief={isBrief} />}
        {status && (
          <b className={styles.badge} data-tone={status.tone}>
            {status.text}
          </b>
        )}
      </div>
      {!isBrief && metered.length > 0 && (
        <div className={styles.meters}>
          {metered.map((slot) => (
            <span key={slot}>
              {shortLabel(resources[slot] ?? "")} <b>{usageText(resources[slot] ?? "", band, slot)}</b>
              <Meter parts={partsOf(band, slot)} total={at(band.allocatable, slot)} />
            </span>
          ))}
        </div>
      )}
      {!isBrief && real > 0 && (stranded || band.taints.length > 0) && (
        <div className={styles.detail}>
          {band.taints.length > 0 && <Glyph name="taint" />}
          {band.taints.length > 0 && <span title={`Taints: ${band.taints.join(", ")}`}>{band.taints.join(", ")}</span>}
          {stranded && <Swatch fill="stranded" />}
          {stranded && <span title={`Stranded: ${stranded}`}>{stranded} stranded</span>}
        </div>
      )}
    </>
  );
});

interface ColumnHeadProps {
  column: MapColumn;
  isLost: boolean;
  onLose?: () => void;
}

/** The pod must go to this column, and its intended pool has no node there. */
export function lacksNodeIn({ verdict, tiles }: Band, { name, volume, spread }: MapColumn): boolean {
  const isWanted = volume !== undefined || spread?.isAtLimit === false;
  return isWanted && verdict?.isMeant === true && tiles.length > 0 && !tiles.some(({ column }) => column === name);
}

export function ColumnHead({ column, isLost, onLose }: ColumnHeadProps): ReactNode {
  const { name, volume, spread } = column;
  return (
    <>
      <div className={styles.line}>
        <strong title={name}>{name || "Not labelled"}</strong>
        {isLost && (
          <b className={styles.badge} data-tone="bad">
            Lost
          </b>
        )}
        {onLose && !isLost && (
          <button type="button" className={styles.lose} aria-label={`Simulate the loss of ${name}`} onClick={onLose}>
            <Glyph name="gone" /> <span>Simulate loss</span>
          </button>
        )}
      </div>
      <div className={styles.marks}>
        {volume && (
          <span data-tone="accent" title={`The volume of claim ${volume} is here`}>
            <Glyph name="volume" /> Its volume is here
          </span>
        )}
        {spread && (
          <span data-tone={spread.isAtLimit ? "warn" : "accent"} title="Pods that its spread constraint counts here">
            <Glyph name="spread" /> {counted(spread.pods, "pod")},{" "}
            {spread.isAtLimit ? "no more allowed" : "more allowed"}
          </span>
        )}
      </div>
    </>
  );
}
