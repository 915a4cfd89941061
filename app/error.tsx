"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Inline, Page } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";

export default function PageError({ error }: { error: Error }): ReactNode {
  return (
    <Page title="This page broke" lead="The fault is podfit's. Your cluster was not touched.">
      <Notice tone="bad" role="alert">
        {error.message}
      </Notice>
      <Inline>
        <Button variant="primary" onClick={() => window.location.reload()}>
          Reload
        </Button>
      </Inline>
    </Page>
  );
}
