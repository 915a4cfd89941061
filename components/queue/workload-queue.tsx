import type { ReactNode } from "react";
import { Legend } from "@/components/charts/legend";
import { Meter } from "@/components/charts/meter";
import { useQuery } from "@/components/data/use-query";
import { QueuePicture } from "@/components/panel/on-demand";
import { openRow } from "@/components/shell/use-view-state";
import { Section } from "@/components/ui/layout";
import { Code } from "@/components/ui/prose";
import type { GangEntry } from "@/lib/report/queue-entry";
import styles from "./queue.module.css";

function GangPicture({ gang: { name, minimum = 0, members, fit } }: { gang: GangEntry }): ReactNode {
  const ready = fit ?? members;
  if (ready >= minimum) return null;
  const [have, lack] = fit === undefined ? ["exist", "not created"] : ["would fit", "without a node"];
  const parts = [
    { value: ready, fill: "good", label: `${ready} ${have}` },
    { value: minimum - ready, fill: "short", label: `${minimum - ready} ${lack}` },
  ] as const;
  return (
    <Section title="Its gang">
      <div className={styles.quota}>
        <p>
          <strong>{minimum}</strong> pods of <Code>{name}</Code> must start together, or none does.
        </p>
        <Meter parts={parts} total={minimum} />
        <Legend label="Pods of the gang" entries={parts.filter(({ value }) => value > 0)} />
      </div>
    </Section>
  );
}

/** For a workload's panel. It draws nothing unless the workload is in a queue or a gang. */
export function WorkloadQueue({ row }: { row: string }): ReactNode {
  const { queue, gang, rows = [] } = useQuery("rowQueue", { row }).data ?? {};
  return (
    <>
      {queue && (
        <Section title="Its queue">
          <QueuePicture queue={queue} opener={(id) => (rows.includes(id) ? () => openRow(id) : undefined)} />
        </Section>
      )}
      {gang && <GangPicture gang={gang} />}
    </>
  );
}
