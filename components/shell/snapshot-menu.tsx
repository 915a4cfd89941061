"use client";

import type { ReactNode } from "react";
import { downloadSnapshot } from "@/components/data/source-actions";
import { useStatus } from "@/components/data/use-status";
import { IconButton } from "@/components/ui/button";
import { Menu, MenuHeading, MenuItem } from "@/components/ui/menu";
import { hasData } from "@/lib/server/session/status";
import { useTask } from "./tasks";

export function SnapshotMenu(): ReactNode {
  const status = useStatus();
  const run = useTask();
  const save = (anonymize: boolean): void => run("Saving the snapshot", () => downloadSnapshot(anonymize));
  const trigger = <IconButton icon="download" label="Save a snapshot" disabled={!status || !hasData(status)} />;

  return (
    <Menu align="end" trigger={trigger}>
      <MenuHeading>A file that opens in podfit, with no cluster</MenuHeading>
      <MenuItem icon="download" hint="Real names. No secrets or environment values." onSelect={() => save(false)}>
        Save a snapshot
      </MenuItem>
      <MenuItem icon="lock" hint="Names are replaced too, for sharing outside." onSelect={() => save(true)}>
        Save it anonymised
      </MenuItem>
    </Menu>
  );
}
