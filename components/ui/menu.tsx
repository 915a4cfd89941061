import { Content, Item, Label, Root, Separator, Trigger } from "radix-ui/dropdown-menu";
import type { ReactElement, ReactNode } from "react";
import styles from "./floating.module.css";
import { Icon, type IconName } from "./icon";

interface MenuProps {
  /** A button. */
  trigger: ReactElement;
  align?: "start" | "end";
  children: ReactNode;
}

export function Menu({ trigger, align = "start", children }: MenuProps): ReactNode {
  return (
    <Root modal={false}>
      <Trigger asChild>{trigger}</Trigger>
      <Content className={styles.menu} align={align} sideOffset={6} collisionPadding={8}>
        {children}
      </Content>
    </Root>
  );
}

interface MenuItemProps {
  icon?: IconName;
  /** It is the choice in force, of several. */
  current?: boolean;
  hint?: string;
  onSelect: () => void;
  children: ReactNode;
}

export function MenuItem({
  current,
  icon = current ? "check" : undefined,
  hint,
  onSelect,
  children,
}: MenuItemProps): ReactNode {
  return (
    <Item className={styles.item} onSelect={onSelect} aria-current={current}>
      <span>{icon && <Icon name={icon} />}</span>
      <span>
        {children}
        {hint && <small>{hint}</small>}
      </span>
    </Item>
  );
}

export function MenuHeading({ children }: { children: ReactNode }): ReactNode {
  return <Label className={styles.heading}>{children}</Label>;
}

export function MenuSeparator(): ReactNode {
  return <Separator className={styles.separator} />;
}
