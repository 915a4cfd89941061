import { type ReactNode, useState } from "react";
import { Disclosure } from "@/components/ui/disclosure";
import styles from "./panel.module.css";

interface FoldProps {
  title: ReactNode;
  /** The gist, to the right of the title, so that it need not be opened. */
  gist?: ReactNode;
  startsOpen?: boolean;
  children: ReactNode;
}

/** A row that opens. Its content is mounted, and so asked for, only while it is open. */
export function Fold({ title, gist, startsOpen = false, children }: FoldProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  const summary = (
    <>
      <span className={styles.foldTitle}>{title}</span> {gist && <span className={styles.gist}>{gist}</span>}
    </>
  );
  return (
    <div className={styles.fold}>
      <Disclosure summary={summary} defaultOpen={isOpen} onToggle={setOpen}>
        {isOpen && children}
      </Disclosure>
    </div>
  );
}
