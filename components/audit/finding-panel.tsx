import Link from "next/link";
import { type ReactNode, useEffect, useRef } from "react";
import { useQuery } from "@/components/data/use-query";
import { FixList } from "@/components/fixes/fix-list";
import { Answer } from "@/components/panel/answer";
import { Fold } from "@/components/panel/fold";
import { useLink } from "@/components/shell/use-link";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Inline, Muted, Section } from "@/components/ui/layout";
import { Code, Paragraph, Prose } from "@/components/ui/prose";
import { capitalise } from "@/lib/base/prose";
import type { Failure, Finding } from "@/lib/features/audit/finding";
import type { AuditCell } from "@/lib/features/audit/grid";
import { acceptanceOf } from "@/lib/features/audit/words";
import { formatRowId } from "@/lib/features/matrix/row-id";
import { describeChange, parseChange } from "@/lib/simulate/changes/changes";
import styles from "./audit.module.css";
import { ReplicasLeft } from "./audit-grid";
import { harmWord, LOOKS, lookOf, RULE_TITLES } from "./looks";

function nameOf({ changes }: Failure): string {
  return changes.map((change) => describeChange(parseChange(change))).join(", ");
}

function Failures({ finding }: { finding: Finding }): ReactNode {
  const link = useLink();
  const failures = finding.failures.filter(({ changes }) => changes.length > 0);
  if (failures.length < 2) return null;
  return (
    <Fold title="Every failure that hurts it" gist={failures.length + finding.moreFailures}>
      <ul className={styles.failures}>
        {failures.map((failure) => (
          <li key={`${failure.changes} ${failure.target}`}>
            <Link href={link("/", { row: finding.row, whatif: failure.changes })} prefetch={false}>
              <Prose text={nameOf(failure)} />
            </Link>
            <span>
              <ReplicasLeft finding={finding} failure={failure} />
            </span>
            {harmWord(finding, failure)}
          </li>
        ))}
      </ul>
      {finding.moreFailures > 0 && <Muted>And {finding.moreFailures} more.</Muted>}
    </Fold>
  );
}

function Fixes({ finding: { id, changes, severity, namespace, name } }: { finding: Finding }): ReactNode {
  const none = severity === "note" ? "Nothing needs to change." : "podfit found no change that removes this finding.";
  return (
    <Section title="What to change today">
      <Answer to={useQuery("auditFixes", { id, changes })} label="Looking for fixes" lines={6}>
        {(found) => (
          <>
            <FixList fixes={found.fixes} owners={found.owners} />
            {found.isSearched && found.fixes.length === 0 && <Muted>{none}</Muted>}
            {!found.isSearched && (
              <Muted>
                In a cluster this large, the search for edits takes minutes. To run it, use{" "}
                <Code>{`podfit audit ${namespace}/${name}`}</Code>.
              </Muted>
            )}
          </>
        )}
      </Answer>
    </Section>
  );
}

function Details({ finding, failure }: { finding: Finding; failure: Failure }): ReactNode {
  const link = useLink();
  const isWorst = failure === finding.failures[0];
  return (
    <>
      {!isWorst && (
        <Paragraph text={`${nameOf(failure)}: ${harmWord(finding, failure).toLowerCase()}. Its worst case follows.`} />
      )}
      <Paragraph text={finding.summary} />
      <Inline>
        <ButtonLink variant="primary" icon="flask" href={link("/", { row: finding.row, whatif: failure.changes })}>
          {failure.changes.length > 0 ? "Open the what-if" : "Open it in the matrix"}
        </ButtonLink>
      </Inline>
      <Fixes key={finding.id} finding={finding} />
      <div>
        <Failures finding={finding} />
        <Fold title="Accept this finding">
          <p>
            Add this to the file that you pass to <Code>--policy</Code>, and give your reason.
          </p>
          <CodeBlock title="policy.yaml" language="yaml" code={acceptanceOf(finding)} />
        </Fold>
      </div>
    </>
  );
}

/** `isAsked` says that the user chose it. On a narrow screen the panel is then brought into view. */
export function FindingPanel({ cell, isAsked }: { cell: AuditCell; isAsked: boolean }): ReactNode {
  const about = "unjudged" in cell ? cell.unjudged : cell.finding;
  const heading = useRef<HTMLHeadingElement>(null);
  const choice = isAsked && `${formatRowId(about)} ${about.rule}`;
  useEffect(() => {
    if (choice) heading.current?.scrollIntoView({ block: "nearest" });
  }, [choice]);
  return (
    <section aria-label="Finding" className={styles.panel}>
      <div>
        <h2 ref={heading}>{about.name}</h2>
        <Inline>
          <Badge tone={LOOKS[lookOf(cell)].tone}>
            {RULE_TITLES[about.rule]}: {"unjudged" in cell ? "Unknown" : capitalise(cell.failure.severity)}
          </Badge>
          <Muted>
            {about.kind} in {about.namespace}
          </Muted>
        </Inline>
      </div>
      {"unjudged" in cell ? <Paragraph text={about.summary} /> : <Details {...cell} />}
    </section>
  );
}
