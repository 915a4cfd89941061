import type { ReactNode } from "react";
import styles from "./disclosure.module.css";
import { Icon } from "./icon";

interface DisclosureProps {
  summary: ReactNode;
  defaultOpen?: boolean;
  /** For content that should be fetched only once it is shown. */
  onToggle?: (open: boolean) => void;
  children: ReactNode;
}

export function Disclosure({ summary, defaultOpen, onToggle, children }: DisclosureProps): ReactNode {
  return (
    <details
      className={styles.disclosure}
      open={defaultOpen}
      onToggle={onToggle && (({ currentTarget }) => onToggle(currentTarget.open))}
    >
      <summary>
        <Icon name="chevron-right" />
        {summary}
      </summary>
      <div className={styles.body}>{children}</div>
    </details>
  );
}
