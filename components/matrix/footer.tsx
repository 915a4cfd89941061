import type { ReactNode } from "react";
import { Tour } from "@/components/shell/tour";
import { FIT_LOOKS } from "@/components/ui/fit-badge";
import { Icon } from "@/components/ui/icon";
import { MeantMark, RunningMark } from "./cell-chip";
import styles from "./footer.module.css";

export function Footer({ withLegend }: { withLegend: boolean }): ReactNode {
  return (
    <div className={styles.footer}>
      {withLegend && (
        <ul aria-label="What the cells mean">
          {Object.values(FIT_LOOKS).map(({ icon, tone, word }) => (
            <li key={word} data-tone={tone}>
              <Icon name={icon} /> {word}
            </li>
          ))}
          <li>
            <MeantMark /> Likely meant
          </li>
          <li>
            <RunningMark pods={2} /> Pods there now
          </li>
        </ul>
      )}
      <Tour />
    </div>
  );
}
