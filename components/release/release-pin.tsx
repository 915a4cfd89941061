import { type ReactNode, useState } from "react";
import { useQuery } from "@/components/data/use-query";
import { FixList } from "@/components/fixes/fix-list";
import { Pin } from "@/components/fixes/pin";
import { Answer } from "@/components/panel/answer";
import { Inline, Muted } from "@/components/ui/layout";
import { Segmented } from "@/components/ui/segmented";
import { counted } from "@/lib/base/english";

const SCOPES = [
  { value: "workload", label: "This workload" },
  { value: "release", label: "Whole release" },
] as const;

interface PinProps {
  row: string;
  pool: string;
}

function ReleasePin(params: PinProps): ReactNode {
  return (
    <Answer to={useQuery("releasePin", params)} label="Checking the whole release" lines={7}>
      {({ fixes }) => <FixList fixes={fixes} />}
    </Answer>
  );
}

/** Pins a row's workload or, if a Helm release made it, all of that release. */
export function ScopedPin({ row, pool }: PinProps): ReactNode {
  const [scope, setScope] = useState<(typeof SCOPES)[number]["value"]>("workload");
  const { data: release } = useQuery("rowRelease", { row });
  return (
    <>
      {release && (
        <Inline>
          <Segmented label="What to pin" options={SCOPES} value={scope} onChange={setScope} />
          <Muted>
            Helm release {release.name} has {counted(release.size, "workload")}.
          </Muted>
        </Inline>
      )}
      {release && scope === "release" ? <ReleasePin row={row} pool={pool} /> : <Pin row={row} pool={pool} />}
    </>
  );
}
