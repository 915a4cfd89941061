"use client";

import type { ReactNode } from "react";
import { useQuery } from "@/components/data/use-query";
import { Answer } from "@/components/explanation/answer";
import { Fold } from "@/components/explanation/fold";
import { Chain } from "@/components/explanation/pictures/chain";
import { Muted } from "@/components/ui/layout";
import type { Fix } from "@/lib/fixes/fix";
import type { ChainLink } from "@/lib/views/explanation/chain-link";
import { FixLine } from "./first-fix";
import styles from "./fix.module.css";
import { FixList } from "./fix-list";

function Owners({ owners }: { owners: ChainLink[] }): ReactNode {
  const home = owners.find(({ mark }) => mark);
  if (!home || owners.length < 2) return null;
  return (
    <Fold title="Where an edit lasts" gist={`${home.kind} ${home.name}`}>
      <Chain label="Owners, from the outermost down to the pod" links={owners} tone="accent" />
    </Fold>
  );
}

function Found({ fixes, owners, brief }: { fixes: Fix[]; owners: ChainLink[]; brief: boolean }): ReactNode {
  const [first] = fixes;
  if (!first) return <Muted>podfit found no fix to offer. The evidence below shows what is in the way.</Muted>;
  const inFull = (
    <FixList fixes={fixes} primary>
      <Owners owners={owners} />
    </FixList>
  );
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
  return (
    <section className={styles.fixes} aria-label="Recommended fix" data-tour="fix">
      <h3>Recommended fix</h3>
      <Answer to={useQuery("fixes", { row })} label="Looking for fixes" lines={brief ? 2 : 7}>
        {(found) => <Found {...found} brief={brief} />}
      </Answer>
    </section>
  );
}
