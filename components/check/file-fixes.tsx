import type { ReactNode } from "react";
import { useQuery } from "@/components/data/use-query";
import { FixCard } from "@/components/fixes/fix-card";
import { FixFacts } from "@/components/fixes/fix-facts";
import { Fold } from "@/components/panel/fold";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Prose } from "@/components/ui/prose";
import { Skeleton } from "@/components/ui/skeleton";
import type { FileFix } from "@/lib/features/check/manifests/file-fixes";
import { manifestText } from "./manifest-text";
import type { Asked } from "./results";

function FixBody({ fix, canApply, primary }: { fix: FileFix; canApply: boolean; primary?: boolean }): ReactNode {
  const { edited, diff = "" } = fix;
  if (edited === undefined) return <FixCard fix={fix} />;
  const changedLines = diff
    .split("\n")
    .slice(2)
    .filter((line) => /^[+-]/.test(line));
  return (
    <Stack gap={2}>
      <CodeBlock title="Change to your text" language="diff" code={changedLines.join("\n")} copy={false} />
      <div>
        <Button
          variant={primary ? "primary" : "secondary"}
          disabled={!canApply}
          onClick={() => manifestText.write(edited)}
        >
          Apply in the editor
        </Button>
      </div>
      <FixFacts fix={fix} />
    </Stack>
  );
}

export function FileFixes({ asked, line, isCurrent }: { asked: Asked; line: number; isCurrent: boolean }): ReactNode {
  const { data, error, loading } = useQuery("checkFixes", { ...asked, line });
  if (error) return <Notice tone="bad">{error}</Notice>;
  const [first, ...others] = data ?? [];
  if (!first) return loading ? <Skeleton /> : null;
  // A fix holds the whole text, so one made for an earlier text would undo what was typed since.
  const canApply = isCurrent && !loading;
  return (
    <Stack gap={2}>
      <h4>
        <Prose text={first.title} />
      </h4>
      <FixBody fix={first} canApply={canApply} primary />
      <div>
        {others.map((fix) => (
          <Fold key={fix.title} title={<Prose text={fix.title} />}>
            <FixBody fix={fix} canApply={canApply} />
          </Fold>
        ))}
      </div>
    </Stack>
  );
}
