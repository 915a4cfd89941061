import type { ReactNode } from "react";
import { useQuery } from "@/components/data/use-query";
import { Answer } from "@/components/panel/answer";
import { Fold } from "@/components/panel/fold";
import { Muted } from "@/components/ui/layout";
import type { WrittenFixes } from "@/lib/features/panel/fixes";
import { FixLine } from "./first-fix";
import styles from "./fix.module.css";
import { FixList } from "./fix-list";

function Recommended({ fixes, owners, brief }: WrittenFixes & { brief: boolean }): ReactNode {
  const [first] = fixes;
  if (!first) return <Muted>podfit found none to offer. The evidence below shows what is in the way.</Muted>;
  const inFull = <FixList fixes={fixes} owners={owners} primary />;
  if (!brief) return inFull;
  return (
    <div>
      <FixLine fix={first} />
      <Fold title="The fix in full">{inFull}</Fold>
    </div>
  );
}

/** The fixes for a row. `brief` keeps them to one line until they are asked for. */
export function WorkloadFixes({ row, brief }: { row: string; brief: boolean }): ReactNode {
  const answer = useQuery("fixes", { row });
  const isForPlatform = answer.data?.fixes[0]?.actor === "platform-team";
  return (
    <section className={styles.fixes} aria-label="Recommended fix">
      <h3>Recommended fix{isForPlatform && ", for the platform team"}</h3>
      <Answer to={answer} label="Looking for fixes" lines={brief ? 2 : 7}>
        {(found) => <Recommended {...found} brief={brief} />}
      </Answer>
    </section>
  );
}

/** For a pod that will get its node without help. */
export function OptionalFixes({ row }: { row: string }): ReactNode {
  return (
    <Answer to={useQuery("fixes", { row })} label="Looking for fixes">
      {({ fixes }) => (fixes.length > 0 ? <FixList fixes={fixes} /> : <Muted>podfit found no quicker way.</Muted>)}
    </Answer>
  );
}
