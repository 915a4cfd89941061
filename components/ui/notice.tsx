import type { ReactNode } from "react";
import { Icon, type IconName } from "./icon";
import styles from "./notice.module.css";
import { Prose } from "./prose";
import type { Tone } from "./tone";

const ICONS: Partial<Record<Tone, IconName>> = {
  good: "check-circle",
  bad: "warning",
  warn: "warning",
  unknown: "question",
};

interface NoticeProps {
  tone?: Tone;
  icon?: IconName;
  title?: ReactNode;
  /** A message whose `backticked` parts are set as code. It comes before the children. */
  text?: string;
  /** Buttons, set to the right. */
  actions?: ReactNode;
  /** `alert` for an error that has just happened. */
  role?: "alert" | "status";
  children?: ReactNode;
}

export function Notice({ tone = "neutral", icon, title, text, actions, role, children }: NoticeProps): ReactNode {
  return (
    <div className={styles.notice} data-tone={tone} role={role}>
      <Icon name={icon ?? ICONS[tone] ?? "info"} />
      <div className={styles.text}>
        {title && <strong>{title} </strong>}
        {text && <Prose text={text} />}
        {children}
      </div>
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  );
}
