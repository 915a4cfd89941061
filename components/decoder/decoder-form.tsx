"use client";

import { type ReactNode, useSyncExternalStore } from "react";
import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/field";
import { Inline, Muted, Stack } from "@/components/ui/layout";
import { Decoder } from "./decoder";
import { pastedText } from "./pasted-text";

const EXAMPLES = {
  Scheduler:
    "0/9 nodes are available: 2 node(s) had untolerated taint {dedicated: payments}, 3 node(s) had volume node affinity conflict, 4 Insufficient cpu. preemption: 0/9 nodes are available: 4 No preemption victims found for incoming pod, 5 Preemption is not helpful for scheduling.",
  Autoscaler:
    "pod didn't trigger scale-up: 1 max node group size reached, 2 node(s) didn't match Pod's node affinity/selector",
  Karpenter: 'Failed to schedule pod, all available instance types exceed limits for nodepool: "batch"',
};

export function DecoderForm(): ReactNode {
  const text = useSyncExternalStore(pastedText.subscribe, pastedText.read, () => "");
  return (
    <>
      <Stack gap={2}>
        <TextArea
          label="An event, or all of kubectl describe pod"
          rows={5}
          placeholder="0/9 nodes are available: …"
          value={text}
          onChange={({ target }) => pastedText.write(target.value)}
        />
        <Inline>
          <Muted>Or try one:</Muted>
          {Object.entries(EXAMPLES).map(([name, example]) => (
            <Button key={name} size="sm" onClick={() => pastedText.write(example)}>
              {name}
            </Button>
          ))}
        </Inline>
      </Stack>
      <Decoder text={text} />
    </>
  );
}
