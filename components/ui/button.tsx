import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import styles from "./button.module.css";
import { Icon, type IconName } from "./icon";

export interface ButtonLook {
  /** One `primary` per view: the thing to do next. */
  variant?: "primary" | "secondary" | "ghost";
  size?: "sm" | "md";
  icon?: IconName;
}

type ButtonProps = ButtonLook & Omit<ComponentProps<"button">, "className">;

export function Button({ variant = "secondary", size = "md", icon, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" {...rest} className={styles.button} data-variant={variant} data-size={size}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { icon: IconName; label: string }): ReactNode {
  return <Button variant="ghost" aria-label={label} title={label} data-square {...rest} />;
}

/** A name that opens what it names. It looks like a link. */
export function TextButton(props: Pick<ComponentProps<"button">, "onClick" | "children">): ReactNode {
  return <button type="button" className={styles.text} {...props} />;
}

type LinkProps = ButtonLook & { href: string; children: ReactNode };

export function ButtonLink({ variant = "secondary", size = "md", icon, href, children }: LinkProps): ReactNode {
  return (
    <Link href={href} prefetch={false} className={styles.button} data-variant={variant} data-size={size}>
      {icon && <Icon name={icon} />}
      {children}
    </Link>
  );
}
