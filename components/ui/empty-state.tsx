import type { ReactNode } from "react";
import styles from "./empty-state.module.css";
import { Icon, type IconName } from "./icon";
import type { Tone } from "./tone";

interface EmptyStateProps {
  icon: IconName;
  tone?: Tone;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon, tone = "neutral", title, actions, children }: EmptyStateProps): ReactNode {
  return (
    <div className={styles.empty}>
      <span className={styles.mark} data-tone={tone}>
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      {children && <div className={styles.text}>{children}</div>}
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  );
}
