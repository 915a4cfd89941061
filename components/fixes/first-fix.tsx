import type { ReactNode } from "react";
import { useQuery } from "@/components/data/use-query";
import { CopyButton } from "@/components/ui/copy-button";
import { Prose } from "@/components/ui/prose";
import { Skeleton } from "@/components/ui/skeleton";
import type { Fix } from "@/lib/fix/fix";
import { Caution } from "./caution";
import { rememberCopy } from "./copied/store";
import styles from "./fix.module.css";
import { catchOf, formsOf } from "./forms";

/** Copying from here skips the details, so the line itself says when there is a catch. */
export function FixLine({ fix, whose }: { fix: Fix; whose?: string }): ReactNode {
  const [form] = formsOf(fix);
  const cautions = [form?.warning, catchOf(fix)].filter(Boolean);
  return (
    <div className={styles.line}>
      <span title={[fix.title, ...fix.disrupts, ...fix.weakens, ...fix.alsoNeeds].join("\n")}>
        {whose && `For ${whose}: `}
        <Prose text={fix.title} />
      </span>
      <div>
        <Caution text={cautions.join(" · ")} />
        {form && (
          <CopyButton
            text={form.text}
            label={form.label === "Request" ? "Copy request" : "Copy fix"}
            what={fix.title}
            size="sm"
            onCopy={() => rememberCopy(fix, form)}
          />
        )}
      </div>
    </div>
  );
}

/** A row's best fix on one line, for the first screen. `whose` names the row, where the line stands for several. */
export function FirstFix({ row, whose }: { row: string; whose?: string }): ReactNode {
  const { data, loading } = useQuery("fixes", { row });
  if (loading) return <Skeleton lines={1} />;
  const fix = data?.fixes[0];
  return fix && <FixLine fix={fix} whose={fix.release || fix.backlog ? undefined : whose} />;
}
