import type { ReactNode } from "react";
import { useQuery } from "@/components/data/use-query";
import { Answer } from "@/components/panel/answer";
import { Fold } from "@/components/panel/fold";
import { Section } from "@/components/ui/layout";
import { Paragraph, Prose } from "@/components/ui/prose";
import { BeforeAfter } from "@/components/whatif/before-after";
import type { NodeHolds } from "@/lib/features/audit/node-holds";
import styles from "./audit.module.css";

function Cost({ loss, holds, summary }: NodeHolds): ReactNode {
  const hurt = loss.workloads.filter(({ before, after, orderDependent }) => after < before || orderDependent);
  return (
    <>
      <Paragraph text={loss.summary} />
      {hurt.length > 0 && <BeforeAfter workloads={hurt} more={0} />}
      <Fold title="What stops a drain or a scale-down" gist={holds.length || "Nothing"}>
        <Paragraph text={summary} />
        <ul className={styles.holds}>
          {holds.map(({ text }) => (
            <li key={text}>
              <Prose text={text} />
            </li>
          ))}
        </ul>
      </Fold>
    </>
  );
}

/** What a node's loss would cost, and what holds the node. */
export function NodeLoss({ node }: { node: string }): ReactNode {
  return (
    <Section title="If this node is lost">
      <Answer key={node} to={useQuery("nodeHolds", { node })} label="Simulating its loss">
        {(holds) => <Cost {...holds} />}
      </Answer>
    </Section>
  );
}
