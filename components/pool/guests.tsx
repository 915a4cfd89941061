import { type ReactNode, useState } from "react";
import { useQuery } from "@/components/data/use-query";
import { Answer } from "@/components/panel/answer";
import { VerdictBadge } from "@/components/panel/column-evidence";
import { Ledger, WorkloadName } from "@/components/panel/ledger";
import { changeView } from "@/components/shell/use-view-state";
import { Button } from "@/components/ui/button";
import { Muted } from "@/components/ui/layout";
import { counted } from "@/lib/base/english";
import type { Guest } from "@/lib/features/panel/guests";

interface GuestsProps {
  column: string;
  groupBy?: string;
  from: number;
}

function GuestLines({ guests, column }: { guests: Guest[]; column: string }): ReactNode {
  const lines = guests.map((guest) => ({
    id: guest.row,
    what: <WorkloadName workload={guest} onOpen={(row) => changeView({ row, column })} />,
    figure: guest.isGated ? "Once its gate is lifted" : <VerdictBadge verdict={guest.verdict} />,
  }));
  return <Ledger lines={lines} />;
}

/** Workloads that could run in a column and do not. Each page brings the next when asked. */
export function Guests(page: GuestsProps): ReactNode {
  const [goesOn, setGoesOn] = useState(false);
  return (
    <Answer to={useQuery("poolGuests", page)} label="Checking other workloads">
      {({ guests, rest }) => (
        <div>
          {guests.length > 0 && <GuestLines guests={guests} column={page.column} />}
          {guests.length === 0 && !rest && <Muted>No other workload, as they are written.</Muted>}
          {rest && goesOn && <Guests {...page} from={rest.from} />}
          {rest && !goesOn && (
            <Button size="sm" onClick={() => setGoesOn(true)}>
              Check more ({counted(rest.count, "workload")} left)
            </Button>
          )}
        </div>
      )}
    </Answer>
  );
}
