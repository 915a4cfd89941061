"use client";

import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useQuery } from "@/components/data/use-query";
import { useStatus } from "@/components/data/use-status";
import { SourceNotices } from "@/components/shell/source-notices";
import { changeView } from "@/components/shell/use-view-state";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Inline, Muted, Page, Section } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Code, Prose } from "@/components/ui/prose";
import { Segmented } from "@/components/ui/segmented";
import { Skeleton } from "@/components/ui/skeleton";
import { sumBy } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import { capitalise } from "@/lib/base/prose";
import type { HistoryReport } from "@/lib/features/history/report";
import { phaseAt } from "@/lib/features/history/series";
import { clockTime, timeOf } from "@/lib/features/history/times";
import { dayAndTime } from "@/lib/features/history/words";
import { EpisodeList } from "./episode-list";
import { Timeline } from "./timeline";

const RANGES = [
  { value: "1h", label: "Last hour" },
  { value: "6h", label: "6 hours" },
  { value: "24h", label: "Day" },
  { value: "7d", label: "Week" },
  { value: "", label: "All" },
];
const LEAD_UP_MS = 30 * 60_000;
const MOST_LEADING_UP = 8;

function ThePast({ history, at }: { history: HistoryReport; at: string }): ReactNode {
  const episodes = history.episodes.filter(({ start, end = at }) => start <= at && at <= end);
  const pods = sumBy(episodes, (episode) => phaseAt(episode, at).pods);
  const isGap = history.gaps.some(({ start, end }) => start <= at && at < end);
  const leadUp = history.changes.filter(
    (change) => change.at <= at && Date.parse(at) - Date.parse(change.at) < LEAD_UP_MS,
  );
  const count =
    episodes.length > 0
      ? `${counted(pods, "pod")} of ${counted(episodes.length, "workload")} waited.`
      : "No workload waited.";
  return (
    <>
      <Notice
        tone="warn"
        icon="clock"
        role="status"
        title={`The past: ${dayAndTime(at)}.`}
        actions={
          <Button size="sm" onClick={() => changeView({ at: undefined })}>
            Show every wait
          </Button>
        }
      >
        {isGap ? "podfit was not watching then, so this list may lack some waits." : count}
      </Notice>
      {leadUp.length > 0 && (
        <Section level={2} title="Changes in the half hour before">
          {leadUp.slice(-MOST_LEADING_UP).map((change) => (
            <p key={change.at + change.summary}>
              <Muted>{clockTime(change.at)}</Muted> <Prose text={capitalise(change.summary)} />
            </p>
          ))}
        </Section>
      )}
      <Section level={2} title="Who waited then">
        <EpisodeList episodes={episodes} at={at} />
      </Section>
    </>
  );
}

function EveryWait({ history: { episodes, briefWaits } }: { history: HistoryReport }): ReactNode {
  const brief = briefWaits > 0 && <Muted>Not listed: {counted(briefWaits, "wait")} of under 10 seconds</Muted>;
  return (
    <Section
      level={2}
      title={
        episodes.length > 0
          ? `${counted(episodes.length, "wait")}, newest first`
          : "No workload waited for 10 seconds or more"
      }
      aside={brief}
    >
      <EpisodeList episodes={episodes} />
    </Section>
  );
}

export function HistoryPage(): ReactNode {
  const search = useSearchParams();
  const since = search.get("since") ?? "";
  const chosen = Date.parse(search.get("at") ?? "");
  const at = Number.isNaN(chosen) ? undefined : timeOf(chosen);
  const { data, error } = useQuery("history", { since: since || undefined });
  if (useStatus()?.type === "files") {
    return (
      <EmptyState icon="clock" title="Files have no history">
        <p>
          podfit records while it watches a live cluster. With <Code>--history DIR</Code> the record outlasts a restart.
        </p>
      </EmptyState>
    );
  }
  return (
    <Page
      title="History"
      width="wide"
      lead="Who waited, why, and what changed just before. Choose a time in the chart to go back to it."
    >
      <SourceNotices />
      <Inline>
        <Segmented
          label="Period"
          options={RANGES}
          value={since}
          onChange={(since) => changeView({ since, at: undefined })}
        />
      </Inline>
      {error && <Notice tone="bad" role="alert" text={error} />}
      {!data && !error && <Skeleton lines={8} label="Reading the history" />}
      {data && (
        <Timeline history={data} at={at} onChoose={(next) => changeView({ at: next }, at ? "replace" : "push")} />
      )}
      {data?.isCut && (
        <Notice tone="warn">Only the newest {data.episodes.length} waits are drawn. Choose a shorter period.</Notice>
      )}
      {data && (at ? <ThePast history={data} at={at} /> : <EveryWait history={data} />)}
    </Page>
  );
}
