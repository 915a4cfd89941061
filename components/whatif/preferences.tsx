import type { CSSProperties, ReactNode } from "react";
import { SERIES_COLOURS } from "@/components/charts/fills";
import { Legend } from "@/components/charts/legend";
import { useQuery } from "@/components/data/use-query";
import { Muted, Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Paragraph, Prose } from "@/components/ui/prose";
import { Skeleton } from "@/components/ui/skeleton";
import { sumBy } from "@/lib/base/collections";
import type { PoolPreference, PreferencesView } from "@/lib/features/whatif/preferences";
import styles from "./preferences.module.css";

const LIKELIHOODS = { likeliest: "likeliest", close: "about as likely", unlikely: "less likely" };
/** A narrower part of a bar has no room for its number. */
const NARROWEST_NUMBERED = 0.055;

interface Series {
  label: string;
  colour: CSSProperties;
  points(pool: PoolPreference): number;
}

/** Plugins that give every pool the same score decide nothing, and are drawn as one quiet part. */
function seriesOf({ scorers, pools }: PreferencesView): Series[] {
  const level = pools.length > 1 ? scorers.filter(({ isLevel }) => isLevel) : [];
  const deciding = scorers.slice(level.length).map(
    ({ title, weight }, index): Series => ({
      label: `${title} (weight ${weight})`,
      colour: {
        background: `color-mix(in srgb, ${SERIES_COLOURS[index % SERIES_COLOURS.length]} 42%, var(--surface))`,
      },
      points: ({ parts }) => parts[level.length + index] ?? 0,
    }),
  );
  const same: Series = {
    label: `the same for all: ${level.map(({ title }) => title).join(", ")}`,
    colour: { background: "var(--level-colour)" },
    points: ({ parts }) => sumBy(parts.slice(0, level.length), Number),
  };
  return level.length > 0 ? [same, ...deciding] : deciding;
}

function ScoreBar({ pool, series, best }: { pool: PoolPreference; series: Series[]; best: number }): ReactNode {
  const parts = series.map((each) => ({ ...each, value: each.points(pool) })).filter(({ value }) => value > 0);
  return (
    <div
      className={styles.bar}
      role="img"
      aria-label={parts.map(({ label, value }) => `${label}: ${value}`).join("; ")}
    >
      {parts.map(({ label, colour, value }) => (
        <span key={label} style={{ ...colour, width: `${(100 * value) / best}%` }} title={`${label}: ${value}`}>
          {value / best >= NARROWEST_NUMBERED && value}
        </span>
      ))}
    </div>
  );
}

function tippingText({ tipping }: PoolPreference): string {
  if (!tipping) return "No change of one weight would make it win.";
  const { plugin, title, weight, to } = tipping;
  return to === 0
    ? `It would win if \`${plugin}\` (${title}) were not scored.`
    : `It would win if \`${plugin}\` (${title}) had weight ${to} instead of ${weight}.`;
}

function Scores({ view }: { view: PreferencesView }): ReactNode {
  const series = seriesOf(view);
  const best = view.pools[0]?.points || 1;
  return (
    <div className={styles.scores}>
      <Legend
        entries={series.map(({ label, colour }) => ({ label, mark: <i className={styles.key} style={colour} /> }))}
      />
      <ul className={styles.pools} aria-label="Scores by pool">
        {view.pools.map((pool) => (
          <li key={pool.name}>
            <div className={styles.heading}>
              <b>{pool.name}</b>
              <Muted>
                {LIKELIHOODS[pool.likelihood]}
                {pool.isCurrent && ", and runs here now"} · <span className={styles.node}>best node {pool.node}</span>
              </Muted>
              <b className={styles.total}>{pool.points}</b>
            </div>
            <ScoreBar pool={pool} series={series} best={best} />
            {pool.likelihood !== "likeliest" && (
              <Muted>
                <Prose text={tippingText(pool)} />
              </Muted>
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}

/** Which preferences favour which pool. */
export function Preferences({ pod }: { pod: string }): ReactNode {
  const { data, error, loading } = useQuery("preferences", { pod });
  if (error) return <Notice tone="bad">{error}</Notice>;
  if (loading) return <Skeleton label="Loading preferences" />;
  if (!data) return <Muted>No node is known to fit it now, so no preference comes into play.</Muted>;
  const note = `These are the scores of profile \`${data.profile}\` if the pod were scheduled now. The scheduler breaks ties at random, and in a cluster of more than 100 nodes it scores only a sample.`;
  return (
    <Stack gap={2}>
      <Paragraph text={data.summary} />
      <Scores view={data} />
      <Muted>
        <Prose text={[note, ...data.caveats].join(" ")} />
      </Muted>
    </Stack>
  );
}
