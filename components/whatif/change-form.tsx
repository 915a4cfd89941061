import { type ReactNode, type SyntheticEvent, useState } from "react";
import { postJson } from "@/components/data/request";
import { useQuery } from "@/components/data/use-query";
import { Button } from "@/components/ui/button";
import { Select, TextInput } from "@/components/ui/field";
import { Muted } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { messageOf } from "@/lib/base/errors";
import type { Choice, Choices } from "@/lib/features/whatif/choices";
import { TAINT_EFFECTS } from "@/lib/k8s/taint-text";
import { type ChangeKind, MOST_ADDED } from "@/lib/simulate/changes/changes";
import { changeOf, type Draft, FIRST_DRAFT, FORMS, type TargetKind } from "./drafts";
import { NameInput } from "./name-input";
import styles from "./what-if-bar.module.css";

const KINDS = Object.entries(FORMS).map(([value, { label }]) => ({ value: value as ChangeKind, label }));
const EFFECTS = TAINT_EFFECTS.map((value) => ({ value, label: value }));
const TARGETS: Record<TargetKind, { label: string; among: (choices: Choices) => Choice[] }> = {
  node: { label: "Node", among: ({ nodes }) => nodes },
  pool: { label: "Pool", among: ({ pools }) => pools },
  poolOrNode: { label: "Pool or node", among: ({ pools, nodes }) => [...pools, ...nodes] },
  zone: { label: "Zone", among: ({ zones }) => zones },
  workload: { label: "Workload", among: ({ workloads }) => workloads },
};

function Fields({ draft, edit }: { draft: Draft; edit: (part: Partial<Draft>) => void }): ReactNode {
  const { data: choices } = useQuery("whatIfChoices", {});
  const { target, fields, count = { label: "How many", least: 1 } } = FORMS[draft.kind];
  const targets = choices && TARGETS[target].among(choices);
  const pool = choices?.pools.find(({ name }) => name === draft.target);
  const keys = draft.kind === "untaint" ? pool?.taintKeys : draft.kind === "unlabel" ? pool?.labelKeys : undefined;
  const bound = (field: "target" | "key" | "value" | "zone") => ({
    value: draft[field],
    onChange: (text: string): void => edit({ [field]: text }),
  });
  return (
    <>
      <NameInput
        label={TARGETS[target].label}
        {...bound("target")}
        names={targets}
        placeholder={targets?.[0] && `such as ${targets[0].name}`}
        required
      />
      {fields.includes("key") && (
        <NameInput label="Key" {...bound("key")} names={keys?.map((name) => ({ name }))} required />
      )}
      {fields.includes("value") && <NameInput label="Value" {...bound("value")} placeholder="may be empty" />}
      {fields.includes("effect") && (
        <Select label="Effect" options={EFFECTS} value={draft.effect} onChange={(effect) => edit({ effect })} />
      )}
      {fields.includes("count") && (
        <TextInput
          label={count.label}
          type="number"
          min={count.least}
          max={MOST_ADDED}
          required
          value={draft.count}
          onChange={({ target }) => edit({ count: target.value })}
        />
      )}
      {fields.includes("zone") && (
        <NameInput label="Zone" {...bound("zone")} names={choices?.zones} placeholder="any of the pool's" />
      )}
    </>
  );
}

/** A change is tried on top of `changes` first, so that a wrong name is told here and never reaches the URL. */
export function ChangeForm({ changes, onAdd }: { changes: string[]; onAdd: (change: string) => void }): ReactNode {
  const [draft, setDraft] = useState(FIRST_DRAFT);
  const [problem, setProblem] = useState<string>();
  const [isTrying, setTrying] = useState(false);

  function edit(part: Partial<Draft>): void {
    setDraft({ ...draft, ...part });
    setProblem(undefined);
  }

  async function submit(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    if (isTrying) return;
    const change = changeOf(draft);
    setTrying(true);
    try {
      await postJson("/api/query/whatIf", JSON.stringify({ whatIf: [], changes: [...changes, change] }));
      onAdd(change);
    } catch (error) {
      setProblem(messageOf(error));
    }
    setTrying(false);
  }

  const choose = (kind: ChangeKind): void =>
    edit({ kind, target: FORMS[kind].target === FORMS[draft.kind].target ? draft.target : "" });
  return (
    <form className={styles.form} onSubmit={submit}>
      <Select label="Change" options={KINDS} value={draft.kind} onChange={choose} />
      <Fields draft={draft} edit={edit} />
      <Muted>{FORMS[draft.kind].hint} Nothing is written to the cluster.</Muted>
      {problem && (
        <Notice tone="bad" role="alert">
          {problem}
        </Notice>
      )}
      <Button type="submit" variant="primary" aria-busy={isTrying}>
        {isTrying ? "Simulating…" : "Simulate"}
      </Button>
    </form>
  );
}
