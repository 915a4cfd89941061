import { type ReactNode, useState } from "react";
import { useQuery } from "@/components/data/use-query";
import { Answer } from "@/components/panel/answer";
import { Inline, Muted } from "@/components/ui/layout";
import { Segmented } from "@/components/ui/segmented";
import { FixList } from "./fix-list";

const STRENGTHS = [
  { value: "required", label: "Required" },
  { value: "preferred", label: "Preferred" },
] as const;

/** A DaemonSet's pods have no choice of node, so a preference means nothing to them. */
const DAEMON_STRENGTHS = [
  { value: "also", label: "Here too" },
  { value: "required", label: "Only here" },
] as const;

type Strength = (typeof STRENGTHS | typeof DAEMON_STRENGTHS)[number]["value"];

const PROMISES: Record<Strength, string> = {
  required: "Only here. Pods wait if it is full.",
  also: "It stays on its present nodes.",
  preferred: "Here if there is room, else elsewhere.",
};

interface PinProps {
  row: string;
  pool: string;
}

function PinFixes(params: PinProps & { strength: Strength }): ReactNode {
  return (
    <Answer to={useQuery("pinFixes", params)} label="Checking the pin" lines={5}>
      {({ fixes, owners }) => <FixList fixes={fixes} owners={owners} />}
    </Answer>
  );
}

export function Pin({ row, pool }: PinProps): ReactNode {
  const options = row.startsWith("DaemonSet/") ? DAEMON_STRENGTHS : STRENGTHS;
  const [strength, setStrength] = useState<Strength>(options[0].value);
  return (
    <>
      <Inline>
        <Segmented<Strength> label="How firmly" options={options} value={strength} onChange={setStrength} />
        <Muted>{PROMISES[strength]}</Muted>
      </Inline>
      <PinFixes key={strength} row={row} pool={pool} strength={strength} />
    </>
  );
}
