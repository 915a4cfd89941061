"use client";

import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import styles from "./shell.module.css";

const PAGES = [
  { href: "/", label: "Matrix" },
  { href: "/check", label: "Check a manifest" },
  { href: "/decode", label: "Decode" },
  { href: "/learn", label: "Learn" },
];

export function Navigation(): ReactNode {
  const section = `/${usePathname().split("/")[1]}`;
  return (
    <nav className={styles.navigation} aria-label="Pages" data-tour="pages">
      {PAGES.map(({ href, label }) => (
        <Link key={href} href={href} prefetch={false} aria-current={href === section ? "page" : undefined}>
          {label}
        </Link>
      ))}
    </nav>
  );
}
