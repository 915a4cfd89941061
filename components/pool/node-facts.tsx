import type { ReactNode } from "react";
import { Fold } from "@/components/panel/fold";
import { Holders, Ledger } from "@/components/panel/ledger";
import { RoomBars } from "@/components/panel/pictures/room-bars";
import { openRow } from "@/components/shell/use-view-state";
import { Muted } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Code, Paragraph, Prose } from "@/components/ui/prose";
import { counted } from "@/lib/base/english";
import type { TaintKind } from "@/lib/cluster/taint-kinds";
import type { NodesView } from "@/lib/features/panel/pool";

interface Props {
  view: NodesView;
}

const FIRST_TENANTS = 8;

const PURPOSES: Record<TaintKind, string> = {
  symptom: "Out of service",
  system: "For cluster add-ons",
  "control-plane": "Control plane",
  spot: "May be taken away",
  hardware: "Special hardware",
  dedicated: "Reserved",
};

function onSome(bearing: number, nodes: number): string {
  return bearing < nodes ? `, on ${bearing} of ${nodes}` : "";
}

export function Room({ view: { room, largestFree } }: Props): ReactNode {
  if (!room) return <Notice tone="unknown">Not all pods could be read, so the free room is unknown.</Notice>;
  return (
    <>
      <RoomBars label="Requested and free" bars={room} />
      {largestFree && <Paragraph text={`The most that one node has free is ${largestFree}.`} />}
    </>
  );
}

export function Taints({ view: { taints, nodes } }: Props): ReactNode {
  if (taints.items.length === 0) return <Muted>No taint keeps pods out.</Muted>;
  const lines = taints.items.map((taint) => ({
    id: taint.text,
    what: <Code>{taint.text}</Code>,
    figure: PURPOSES[taint.kind] + onSome(taint.nodes, nodes),
  }));
  return <Ledger lines={lines} more={taints.more} />;
}

export function Labels({ view: { labels, nodes } }: Props): ReactNode {
  const lines = labels.items.map((label) => ({
    id: label.key,
    what: label.key,
    figure: <Prose text={label.values + onSome(label.nodes, nodes)} />,
  }));
  return (
    <Fold title="Labels" gist={lines.length + labels.more}>
      <Ledger lines={lines} more={labels.more} />
    </Fold>
  );
}

export function Tenants({ view: { tenants, room } }: Props): ReactNode {
  const { items, more } = tenants;
  if (items.length === 0) return <Muted>{room ? "No pod runs here." : "None of the pods that were read."}</Muted>;
  const rest = items.slice(FIRST_TENANTS);
  return (
    <div>
      <Holders holders={{ items: items.slice(0, FIRST_TENANTS), more: 0 }} onOpen={openRow} />
      {rest.length > 0 && (
        <Fold title={counted(rest.length + more, "more workload")}>
          <Holders holders={{ items: rest, more }} onOpen={openRow} />
        </Fold>
      )}
    </div>
  );
}
