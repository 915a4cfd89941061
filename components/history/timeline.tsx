import { scaleUtc } from "d3";
import type { ReactNode } from "react";
import { Legend } from "@/components/charts/legend";
import { groupBy, sumBy } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import { plainText } from "@/lib/base/prose";
import type { Episode, Period, ToldChange } from "@/lib/features/history/records";
import { phasesOf, totalsOf } from "@/lib/features/history/series";
import { clockTime, timeOf } from "@/lib/features/history/times";
import { dayAndTime, spanOf } from "@/lib/features/history/words";
import { formatRowId } from "@/lib/features/matrix/row-id";
import type { QueryResult } from "@/lib/features/registry";
import { placeAcross, placeAt } from "./time-scale";
import styles from "./timeline.module.css";
import { causeColour, GapSwatch, Gaps, WaitingChart } from "./waiting-chart";

type History = QueryResult<"history">;

interface TimelineProps {
  history: History;
  at: string | undefined;
  onChoose(at: string): void;
}

const MOST_LANES = 12;
const MARK_SLOTS = 80;
const SLIDER_STEPS = 480;
const TICKS = 6;

function Ticks({ period }: { period: Period }): ReactNode {
  const ticks = scaleUtc([new Date(period.start), new Date(period.end)], [0, 1]).ticks(TICKS);
  return ticks.map((tick) => {
    const time = timeOf(tick.getTime());
    const label = time.includes("T00:00:00") ? time.slice(5, 10) : time.slice(11, time.endsWith(":00Z") ? 16 : 19);
    return (
      <span key={time} className={styles.tick} style={placeAt(time, period)}>
        {label}
      </span>
    );
  });
}

/** Changes that would overlap share a mark. */
function ChangeMarks({ history: { changes, episodes, period }, onChoose }: TimelineProps): ReactNode {
  const causes = episodes.flatMap((episode) =>
    episode.changes.filter(({ isCause, at }) => isCause && at >= period.start),
  );
  const slotMs = (Date.parse(period.end) - Date.parse(period.start)) / MARK_SLOTS || 1;
  const distinct = new Map([...changes, ...causes].map((change) => [`${change.at} ${change.summary}`, change]));
  return [...groupBy(distinct.values(), ({ at }) => Math.floor(Date.parse(at) / slotMs))].map(([slot, near]) => {
    const chief = near.find(({ isCause }) => isCause) ?? (near[0] as ToldChange);
    const label = `${clockTime(chief.at)}: ${plainText(chief.summary)}${near.length > 1 ? `, and ${near.length - 1} more` : ""}`;
    const firstWait = episodes.findLast(({ changes }) => changes.some(({ at }) => at === chief.at))?.start;
    return (
      <button
        key={slot}
        type="button"
        className={styles.mark}
        data-cause={chief.isCause}
        style={placeAt(chief.at, period)}
        title={label}
        aria-label={label}
        onClick={() => onChoose(firstWait ?? chief.at)}
      />
    );
  });
}

/** Waits that a change explains come first, and then those that are over: the matrix shows the others. */
function lanesOf(episodes: Episode[]): Episode[][] {
  const rank = (lane: Episode[]): number =>
    2 * Number(lane.some(({ changes }) => changes[0]?.isCause)) + Number(lane.some(({ end }) => end));
  const pods = (lane: Episode[]): number => sumBy(lane, (episode) => episode.pods);
  return [...groupBy(episodes, formatRowId).values()].sort((a, b) => rank(b) - rank(a) || pods(b) - pods(a));
}

function Lane({ episodes, history: { series, period }, onChoose }: TimelineProps & { episodes: Episode[] }): ReactNode {
  return episodes.flatMap((episode) =>
    phasesOf(episode, period.end).map(({ at, end, cause, title }) => {
      const label = `${episode.namespace}/${episode.name}: ${plainText(title)}. ${spanOf(episode)}`;
      const style = { ...placeAcross({ start: at, end }, period), background: causeColour(series, cause) };
      return (
        end >= period.start && (
          <button
            key={episode.id + at}
            type="button"
            className={styles.bar}
            style={style}
            title={label}
            aria-label={label}
            onClick={() => onChoose(timeOf(Math.max(Date.parse(at), Date.parse(period.start))))}
          />
        )
      );
    }),
  );
}

/** The count of waiting pods, the changes, and a lane for each workload, on one axis of time. */
export function Timeline(props: TimelineProps): ReactNode {
  const { history, at, onChoose } = props;
  const { series, gaps, period, episodes } = history;
  const [start, end] = [Date.parse(period.start), Date.parse(period.end)];
  const all = lanesOf(episodes);
  const lanes = all.slice(0, MOST_LANES).sort(([a], [b]) => (a?.start ?? "").localeCompare(b?.start ?? ""));
  const legend = [
    ...series.causes.map(({ cause, title }) => ({
      label: plainText(title),
      mark: <i className={styles.swatch} style={{ background: causeColour(series, cause) }} />,
    })),
    { label: "A change that made pods wait", mark: <i className={styles.diamond} data-cause /> },
    { label: "Another change", mark: <i className={styles.diamond} /> },
    ...(gaps.length > 0 ? [{ label: "podfit was not watching", mark: <GapSwatch /> }] : []),
  ];
  return (
    <figure className={styles.figure} aria-label="Timeline">
      <div className={styles.timeline}>
        <span className={styles.label}>
          <b>Waiting pods</b>
          <br />
          peak {Math.max(0, ...totalsOf(series.causes))}
        </span>
        <div className={styles.plot}>
          <WaitingChart series={series} gaps={gaps} />
          <input
            type="range"
            className="covering-input"
            aria-label="Time"
            aria-valuetext={dayAndTime(at ?? period.end)}
            min={start}
            max={end}
            step={Math.max(1000, Math.floor((end - start) / SLIDER_STEPS))}
            value={at ? Date.parse(at) : end}
            onChange={({ target }) => onChoose(timeOf(Number(target.value)))}
          />
        </div>
        <span className={styles.label}>UTC</span>
        <div className={styles.track} aria-hidden="true">
          <Ticks period={period} />
        </div>
        <b className={styles.label}>Changes</b>
        <div className={styles.track}>
          <ChangeMarks {...props} />
        </div>
        {lanes.map((lane) => {
          const [first] = lane as [Episode];
          return [
            <span key="label" className={styles.label} title={formatRowId(first)}>
              {first.namespace}/{first.name}
            </span>,
            <div key="lane" className={styles.lane}>
              <Lane {...props} episodes={lane} />
              <Gaps gaps={gaps} period={period} />
            </div>,
          ];
        })}
        <div className={styles.overlay}>{at && <i className={styles.cursor} style={placeAt(at, period)} />}</div>
      </div>
      <figcaption>
        <Legend entries={legend} />
        {all.length > lanes.length && (
          <p>
            {counted(all.length - lanes.length, "more workload")} waited. All are in the count, and in the list below.
          </p>
        )}
      </figcaption>
    </figure>
  );
}
