"use client";

import { type ReactNode, useDeferredValue, useMemo } from "react";
import { Notice } from "@/components/ui/notice";
import { Code } from "@/components/ui/prose";
import { decodeMessage } from "@/lib/report/decoder/decode";
import { Decoded } from "./decoded-message";

const MOST_MESSAGES = 20;

/** Any FailedScheduling, autoscaler or Karpenter text in plain words. It runs in the browser, and needs no cluster. */
export function Decoder({ text }: { text: string }): ReactNode {
  const settled = useDeferredValue(text);
  const messages = useMemo(() => decodeMessage(settled), [settled]);
  if (settled.trim() === "") return null;
  if (messages.length === 0) {
    return (
      <Notice tone="unknown" role="status" title="No scheduling message found.">
        Look for a line such as <Code>0/6 nodes are available: …</Code> under Events in{" "}
        <Code>kubectl describe pod</Code>. A pod that has a node already has none: its trouble is not scheduling.
      </Notice>
    );
  }
  return (
    <>
      {messages.slice(0, MOST_MESSAGES).map((message) => (
        <Decoded key={JSON.stringify(message)} message={message} />
      ))}
      {messages.length > MOST_MESSAGES && (
        <Notice>
          These are the first {MOST_MESSAGES} of {messages.length} different messages. Paste one pod's events to see the
          rest.
        </Notice>
      )}
    </>
  );
}
