import { type ReactNode, useEffect, useState } from "react";
import { Button, type ButtonLook } from "./button";

const FEEDBACK_MS = 2000;

interface CopyButtonProps extends Omit<ButtonLook, "icon"> {
  text: string;
  label?: string;
  /** Completes the label for a screen reader, where several buttons say "Copy". */
  what?: string;
  disabled?: boolean;
  onCopy?: () => void;
}

export function CopyButton({ text, label = "Copy", what, onCopy, ...rest }: CopyButtonProps): ReactNode {
  const [outcome, setOutcome] = useState<"Copied" | "Blocked by the browser">();

  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(undefined), FEEDBACK_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
      onCopy?.();
    } catch {
      setOutcome("Blocked by the browser");
    }
  }

  return (
    <Button {...rest} icon={outcome === "Copied" ? "check" : "copy"} onClick={copy}>
      <span aria-live="polite">{outcome ?? label}</span>
      {what && <span className="visually-hidden"> {what}</span>}
    </Button>
  );
}
