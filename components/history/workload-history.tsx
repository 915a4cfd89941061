import type { ReactNode } from "react";
import { useQuery } from "@/components/data/use-query";
import { EpisodeList } from "@/components/panel/on-demand";
import { Disclosure } from "@/components/ui/disclosure";
import { counted } from "@/lib/base/english";
import { formatRowId, parseRowId } from "@/lib/features/matrix/row-id";

/** A workload's recorded waits, for its panel. They are open if a change explains the present one. */
export function WorkloadHistory({ row }: { row: string }): ReactNode {
  const { data = [], loading } = useQuery("workloadEpisodes", { whatIf: [], workload: formatRowId(parseRowId(row)) });
  const [latest] = data;
  if (loading || !latest) return null;
  return (
    <Disclosure
      summary={`History: ${counted(data.length, "wait")}`}
      defaultOpen={!latest.end && latest.changes[0]?.isCause}
    >
      <EpisodeList episodes={data} />
    </Disclosure>
  );
}
