import type { ReactNode } from "react";
import { Fold } from "@/components/explanation/fold";
import { Stack } from "@/components/ui/layout";
import { Prose } from "@/components/ui/prose";
import type { Fix } from "@/lib/fixes/fix";
import styles from "./fix.module.css";
import { FixCard } from "./fix-card";
import { formsOf } from "./forms";

interface FixListProps {
  /** Best first. */
  fixes: Fix[];
  /** The first one's copy button is the view's main action. */
  primary?: boolean;
  /** Set between the first fix and the rest. */
  children?: ReactNode;
}

function gistOf({ verified, weakens, lasts }: Fix): string {
  if (!verified) return "Not verified";
  return lasts && weakens.length > 0 ? "Has a cost" : "Verified";
}

/** The best fix in full, and the others folded. Where the best has nothing to copy, the next one is open too. */
export function FixList({ fixes: [first, ...others], primary, children }: FixListProps): ReactNode {
  if (!first) return null;
  const isBare = formsOf(first).length === 0;
  const rest = others.map((fix, index) => (
    <Fold
      key={`${fix.title} ${fix.format} ${fix.target.kind} ${fix.paths}`}
      title={<Prose text={fix.title} />}
      gist={<span className={styles.gist}>{gistOf(fix)}</span>}
      startsOpen={isBare && index === 0}
    >
      <FixCard fix={fix} primary={primary && isBare && index === 0} />
    </Fold>
  ));
  return (
    <Stack gap={2}>
      <p className={styles.title}>
        <Prose text={first.title} />
      </p>
      <FixCard fix={first} primary={primary} />
      <div>
        {isBare && rest}
        {children}
        {!isBare && rest.length > 0 && (
          <Fold title="Other fixes" gist={rest.length}>
            <div className={styles.others}>{rest}</div>
          </Fold>
        )}
      </div>
    </Stack>
  );
}
