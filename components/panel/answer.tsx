import type { ReactNode } from "react";
import type { QueryState } from "@/components/data/use-query";
import { Muted } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Skeleton } from "@/components/ui/skeleton";

interface AnswerProps<Data> {
  to: QueryState<Data | undefined>;
  /** What is being waited for. */
  label: string;
  lines?: number;
  /** Shown when what was asked about is no longer there. */
  gone?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** A query's answer, or what stands in its place. */
export function Answer<Data>({ to, label, lines = 2, gone, children }: AnswerProps<Data>): ReactNode {
  if (to.data !== undefined) return children(to.data);
  if (to.loading) return <Skeleton lines={lines} label={label} />;
  if (!to.error) return gone ?? <Muted>It is no longer in the cluster.</Muted>;
  return <Notice tone="bad" role="alert" text={to.error} />;
}
