import dynamic from "next/dynamic";
import type { ReactNode } from "react";

export const ExplanationPanel = (_: { row: string; column?: string }): ReactNode => null;
export const PoolPanel = (_: { column: string }): ReactNode => null;
export const FirstFix = (_: { row: string }): ReactNode => null;
export const WhatIfBar = dynamic(() => import("@/components/whatif/what-if-bar").then((loaded) => loaded.WhatIfBar), {
  loading: () => null,
});
