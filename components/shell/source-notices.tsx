"use client";

import type { ReactNode } from "react";
import { useStatus } from "@/components/data/use-status";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Notice } from "@/components/ui/notice";
import { Popover } from "@/components/ui/popover";
import { Paragraph, Prose } from "@/components/ui/prose";
import { changeTitle } from "@/components/whatif/change-title";
import { setChanges, useChanges } from "@/components/whatif/use-changes";
import { Age } from "./age";

function Warnings({ warnings, role }: { warnings: string[]; role?: string }): ReactNode {
  const [first = "", ...others] = warnings;
  const label = role ? "The role to ask for" : `${others.length} more`;
  const details = (role || others.length > 0) && (
    <Popover label="What podfit cannot see" align="end" trigger={<Button size="sm">{label}</Button>}>
      {warnings.map((warning) => (
        <Paragraph key={warning} text={warning} />
      ))}
      {role && <CodeBlock title="A read-only role that closes these gaps" language="yaml" code={role} />}
    </Popover>
  );
  return (
    <Notice tone="unknown" actions={details}>
      <Prose text={first} />
      {role && others.length > 0 && ` And ${others.length} more.`}
    </Notice>
  );
}

/** For a page or a panel that can be seen without the what-if bar. */
export function SimulationNotice(): ReactNode {
  const changes = useChanges();
  if (changes.length === 0) return null;
  const leave = (
    <Button size="sm" onClick={() => setChanges([])}>
      Leave the simulation
    </Button>
  );
  return (
    <Notice
      tone="accent"
      icon="flask"
      title="Simulated, not real."
      actions={leave}
      text={`What if: ${changes.map(changeTitle).join("; ")}.`}
    />
  );
}

/** Why the answers may be old or incomplete. */
export function SourceNotices(): ReactNode {
  const status = useStatus();
  if (!status) return null;
  const { state, asOf, problem = "", warnings, missingRole } = status;
  return (
    <>
      {state === "stale" && (
        <Notice tone="warn" role="alert" title="Updates have stopped.">
          {asOf && (
            <span aria-live="off">
              This is the cluster as it was <Age since={asOf} /> ago.{" "}
            </span>
          )}
          <Prose text={problem} />
        </Notice>
      )}
      {warnings.length > 0 && <Warnings warnings={warnings} role={missingRole} />}
    </>
  );
}
