import { Content, Portal, Root, Trigger } from "radix-ui/popover";
import type { ReactElement, ReactNode } from "react";
import styles from "./floating.module.css";

interface PopoverProps {
  /** A button. */
  trigger: ReactElement;
  label: string;
  align?: "start" | "end";
  /** Leave both out, and it keeps its own state. */
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  children: ReactNode;
}

export function Popover({ trigger, label, align = "start", children, ...state }: PopoverProps): ReactNode {
  return (
    <Root {...state}>
      <Trigger asChild>{trigger}</Trigger>
      <Portal>
        <Content className={styles.popover} aria-label={label} align={align} sideOffset={6} collisionPadding={8}>
          {children}
        </Content>
      </Portal>
    </Root>
  );
}
