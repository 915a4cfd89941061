import { type ReactNode, useDeferredValue, useMemo } from "react";
import { Notice } from "@/components/ui/notice";
import { Code } from "@/components/ui/prose";
import { decodeText } from "@/lib/report/decoder/present-state";
import { Decoded } from "./decoded-message";

const MOST_MESSAGES = 20;

/** Any FailedScheduling, autoscaler or Karpenter text in plain words. It runs in the browser, and needs no cluster. */
export function Decoder({ text }: { text: string }): ReactNode {
  const settled = useDeferredValue(text);
  const messages = useMemo(() => decodeText(settled), [settled]);
  if (settled.trim() === "") return null;
  if (messages.length === 0) {
    return (
      <Notice tone="unknown" role="status" title="No scheduling message found.">
        Paste all that <Code>kubectl describe pod</Code> prints, or an event such as{" "}
        <Code>0/6 nodes are available: …</Code>.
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
