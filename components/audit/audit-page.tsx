"use client";

import { type ReactNode, useMemo, useState } from "react";
import { useQuery } from "@/components/data/use-query";
import { Fold } from "@/components/panel/fold";
import { SourceNotices } from "@/components/shell/source-notices";
import { changeView, useViewState } from "@/components/shell/use-view-state";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { TextInput } from "@/components/ui/field";
import { Inline, Muted, Page, Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Skeleton } from "@/components/ui/skeleton";
import { counted } from "@/lib/base/english";
import type { Audit } from "@/lib/features/audit/finding";
import { auditGrid } from "@/lib/features/audit/grid";
import { nameOfRow, RULE_QUESTIONS } from "@/lib/features/audit/words";
import styles from "./audit.module.css";
import { WorkloadsByFailure } from "./audit-grid";
import { FindingPanel } from "./finding-panel";

const ROWS_AT_A_TIME = 50;

function Findings({ audit }: { audit: Audit & { summary: string } }): ReactNode {
  const view = useViewState();
  const [search, setSearch] = useState(view.q ?? "");
  const [most, setMost] = useState(ROWS_AT_A_TIME);
  const { columns, rows: all } = useMemo(() => auditGrid(audit), [audit]);
  const rows = all.filter((row) => nameOfRow(row).toLowerCase().includes(search.trim().toLowerCase()));
  const asked = all.find(({ row }) => row === view.row);
  const { cells } = asked ?? rows[0] ?? {};
  const chosen = asked?.cells.get(view.column ?? "") ?? cells?.values().next().value;
  return (
    <div className={styles.findings}>
      <Stack>
        <div className={styles.headline}>
          <p role="status">{audit.summary}</p>
          <TextInput
            type="search"
            label="Find a workload"
            placeholder="Find a workload"
            hideLabel
            value={search}
            onChange={({ target }) => {
              setSearch(target.value);
              changeView({ q: target.value }, "replace");
            }}
          />
        </div>
        {rows.length > 0 ? (
          <WorkloadsByFailure columns={columns} rows={rows.slice(0, most)} chosen={chosen} />
        ) : (
          <Muted>No workload of that name has a finding.</Muted>
        )}
        {rows.length > most && (
          <Inline>
            <Button icon="chevron-down" onClick={() => setMost(most + ROWS_AT_A_TIME)}>
              {counted(rows.length - most, "more workload")}
            </Button>
          </Inline>
        )}
      </Stack>
      {chosen && <FindingPanel cell={chosen} isAsked={asked !== undefined} />}
    </div>
  );
}

function Sound({ audit: { summary, checked } }: { audit: Audit & { summary: string } }): ReactNode {
  return (
    <EmptyState icon="check-circle" tone="good" title={summary}>
      <p>podfit asked these questions of each workload:</p>
      {checked.rules.map((rule) => (
        <p key={rule}>{RULE_QUESTIONS[rule]}</p>
      ))}
    </EmptyState>
  );
}

function Accepted({ silenced }: Pick<Audit, "silenced">): ReactNode {
  return (
    <Fold title="Accepted in the policy file" gist={silenced.length}>
      <ul className={styles.accepted}>
        {silenced.map((finding) => (
          <li key={finding.id}>
            <b>{nameOfRow(finding)}</b> ({finding.rule}): {finding.reason}
          </li>
        ))}
      </ul>
    </Fold>
  );
}

export function AuditPage(): ReactNode {
  const { data, error } = useQuery("audit", {});
  return (
    <Page
      title="Audit"
      width="wide"
      lead="What would break after a lost node or zone, a restart, a rollout or a drain? podfit simulates each, and changes nothing in the cluster."
    >
      <SourceNotices />
      {error && <Notice tone="bad" role="alert" text={error} />}
      {!data && !error && (
        <Stack>
          <Muted>Trying every failure. In a large cluster this takes a while.</Muted>
          <Skeleton lines={8} label="Auditing the cluster" />
        </Stack>
      )}
      {data?.warnings.map((warning) => (
        <Notice key={warning} tone="warn" text={warning} />
      ))}
      {data && (data.findings.length + data.unknown.length > 0 ? <Findings audit={data} /> : <Sound audit={data} />)}
      {data && data.silenced.length > 0 && <Accepted silenced={data.silenced} />}
    </Page>
  );
}
