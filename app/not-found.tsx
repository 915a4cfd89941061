import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Inline, Page } from "@/components/ui/layout";

export default function NotFound(): ReactNode {
  return (
    <Page title="No such page" lead="The address may be mistyped.">
      <Inline>
        <ButtonLink href="/" variant="primary">
          Open the matrix
        </ButtonLink>
      </Inline>
    </Page>
  );
}
