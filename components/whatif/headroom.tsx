import type { ReactNode } from "react";
import { Meter } from "@/components/charts/meter";
import { useQuery } from "@/components/data/use-query";
import { Badge } from "@/components/ui/badge";
import { Muted, Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Paragraph } from "@/components/ui/prose";
import { Skeleton } from "@/components/ui/skeleton";
import { Table } from "@/components/ui/table";
import type { HeadroomView } from "@/lib/features/whatif/headroom";
import styles from "./headroom.module.css";

function Rooms({ pools }: Pick<HeadroomView, "pools">): ReactNode {
  const most = Math.max(1, ...pools.map(({ replicas }) => replicas));
  return (
    <Table label="Headroom by pool">
      <thead>
        <tr>
          <th>Pool</th>
          <th>More replicas</th>
          <th>Runs out first</th>
        </tr>
      </thead>
      <tbody>
        {pools.map(({ name, replicas, isUnsure, limit, canGrow }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td>
              <span className={styles.replicas}>
                <span>{isUnsure ? (replicas > 0 ? `${replicas}+` : "unknown") : replicas}</span>
                <Meter parts={[{ value: replicas, fill: "used" }]} total={most} />
              </span>
            </td>
            <td>
              {limit}{" "}
              {canGrow && (
                <Badge tone="info" icon="grow">
                  can grow
                </Badge>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

/** How many more replicas fit, and what runs out first. */
export function Headroom({ pod }: { pod: string }): ReactNode {
  const { data, error, loading } = useQuery("headroom", { pod });
  if (error) return <Notice tone="bad">{error}</Notice>;
  if (loading) return <Skeleton label="Loading headroom" />;
  if (!data) return <Muted>It belongs to one node, so it has no further replicas.</Muted>;
  const open = data.pools.filter(({ replicas, isUnsure, canGrow }) => replicas > 0 || isUnsure || canGrow);
  const closed = data.pools
    .filter((pool) => !open.includes(pool))
    .map(({ name, limit }) => (limit ? `${name} (${limit})` : name));
  return (
    <Stack gap={2}>
      <Paragraph text={data.summary} />
      {open.length > 0 && <Rooms pools={open} />}
      <Muted>{[...(closed.length > 0 ? [`None in ${closed.join(", ")}.`] : []), ...data.notes].join(" ")}</Muted>
    </Stack>
  );
}
