import type { ReactNode } from "react";
import { useQuery } from "@/components/data/use-query";
import { Answer } from "@/components/panel/answer";
import styles from "@/components/panel/panel.module.css";
import { Stack } from "@/components/ui/layout";
import { Labels, Room, Taints, Tenants } from "./node-facts";

export function OneNode({ node }: { node: string }): ReactNode {
  return (
    <div className={styles.inset}>
      <Answer to={useQuery("node", { node })} label="Reading the node">
        {(view) => (
          <Stack gap={2}>
            <h4>{view.name}</h4>
            <Room view={view} />
            <Taints view={view} />
            <Tenants view={view} />
            <Labels view={view} />
          </Stack>
        )}
      </Answer>
    </div>
  );
}
