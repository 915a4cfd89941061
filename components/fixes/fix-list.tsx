import type { ReactNode } from "react";
import { Fold } from "@/components/panel/fold";
import { Stack } from "@/components/ui/layout";
import { Paragraph, Prose } from "@/components/ui/prose";
import type { WrittenFixes } from "@/lib/features/panel/fixes";
import type { Fix } from "@/lib/fix/fix";
import styles from "./fix.module.css";
import { FixCard } from "./fix-card";
import { catchOf, formsOf, type Way, waysOf } from "./forms";
import { Owners } from "./owners";

interface FixListProps {
  /** Best first. */
  fixes: Fix[];
  /** The first one's copy button is the view's main action. */
  primary?: boolean;
  /** The owner chain of the workload that the fixes are for. */
  owners?: WrittenFixes["owners"];
}

function Stopgap({ fix }: { fix?: Fix }): ReactNode {
  if (!fix) return null;
  return (
    <Fold title={`Stopgap: edit the ${fix.target.kind} directly`} gist="Does not last">
      <FixCard fix={fix} />
    </Fold>
  );
}

function Folded({ ways, opensFirst }: { ways: Way[]; opensFirst?: boolean }): ReactNode {
  return ways.map(({ fix, stopgap }, index) => (
    <Fold
      key={`${fix.title} ${fix.format} ${fix.target.kind} ${fix.paths}`}
      title={<Prose text={fix.title} />}
      gist={<span className={styles.gist}>{catchOf(fix) ?? (fix.verified && "Verified")}</span>}
      startsOpen={opensFirst && index === 0}
    >
      <FixCard fix={fix} />
      <Stopgap fix={stopgap} />
    </Fold>
  ));
}

/** The best fix in full, and the others folded. Where the best only says that an edit is lacking, the next is open. */
export function FixList({ fixes, primary, owners }: FixListProps): ReactNode {
  const [best, ...others] = waysOf(fixes);
  if (!best) return null;
  const isBare = formsOf(best.fix).length === 0;
  return (
    <Stack gap={2}>
      <Paragraph className={styles.title} text={best.fix.title} />
      <FixCard fix={best.fix} primary={primary} />
      <div>
        {isBare && <Folded ways={others} opensFirst={best.fix.actor !== "nobody"} />}
        {owners && <Owners fixes={fixes} owners={owners} />}
        <Stopgap fix={best.stopgap} />
        {!isBare && others.length > 0 && (
          <Fold title="Other fixes" gist={others.length}>
            <div className={styles.others}>
              <Folded ways={others} />
            </div>
          </Fold>
        )}
      </div>
    </Stack>
  );
}
