import { type ReactNode, useState } from "react";
import { useQuery } from "@/components/data/use-query";
import { Answer } from "@/components/panel/answer";
import styles from "@/components/panel/panel.module.css";
import { NodeTiles } from "@/components/panel/pictures/node-tiles";
import { useViewState } from "@/components/shell/use-view-state";
import { EmptyState } from "@/components/ui/empty-state";
import { Muted, Section, Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Code } from "@/components/ui/prose";
import { counted } from "@/lib/base/english";
import type { PoolView } from "@/lib/features/panel/pool";
import { Guests } from "./guests";
import { Labels, Room, Taints, Tenants } from "./node-facts";
import { OneNode } from "./one-node";

function Heading({ pool: { name, nodes, isPool, selector, scaleUp } }: { pool: PoolView }): ReactNode {
  return (
    <Stack gap={2}>
      <div>
        <h2>{name}</h2>
        <p className={styles.meta}>
          {isPool && "Pool · "}
          {nodes === 0 ? "no nodes now" : counted(nodes, "node")}
        </p>
      </div>
      {selector && (
        <p>
          Pods select it with <Code>{selector}</Code>.
        </p>
      )}
      {scaleUp.length > 0 && <Notice tone="info" icon="grow" text={scaleUp.join(" ")} />}
    </Stack>
  );
}

function Sections({ pool, column, groupBy }: { pool: PoolView; column: string; groupBy?: string }): ReactNode {
  const { name, nodes, tiles, labels } = pool;
  const [chosen, setChosen] = useState<string>();
  return (
    <div className={styles.panel}>
      <Heading pool={pool} />
      {nodes > 0 && (
        <Section title="Room">
          <Room view={pool} />
          <Muted>Each tile is a node, filled to its fullest resource. Pick one to see inside.</Muted>
          <NodeTiles label={`Nodes of ${name}`} tiles={tiles} total={nodes} chosen={chosen} onChoose={setChosen} />
          {chosen && <OneNode node={chosen} />}
        </Section>
      )}
      <Section title={nodes > 0 ? "Taints and labels" : "What a new node would have"}>
        {nodes + labels.items.length > 0 ? (
          <>
            <Taints view={pool} />
            <Labels view={pool} />
          </>
        ) : (
          <p>The cluster does not say: the cloud provider keeps this pool's labels, taints and size.</p>
        )}
      </Section>
      {nodes > 0 && (
        <Section title="Who runs here">
          <Tenants view={pool} />
        </Section>
      )}
      <Section title={nodes > 0 ? "Who else could" : "Who could run here"}>
        <Guests column={column} groupBy={groupBy} from={0} />
      </Section>
    </div>
  );
}

/** A pool's own view: its room, taints and labels, who runs there and who could. */
export function PoolPanel({ column }: { column: string }): ReactNode {
  const { group: groupBy } = useViewState();
  const gone = (
    <EmptyState icon="void" title="Not in this cluster">
      There is no pool <Code>{column}</Code> now.
    </EmptyState>
  );
  return (
    <Answer to={useQuery("pool", { column, groupBy })} label="Reading the pool" lines={6} gone={gone}>
      {(pool) => <Sections pool={pool} column={column} groupBy={groupBy} />}
    </Answer>
  );
}
