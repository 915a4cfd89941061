"use client";

import type { ReactNode } from "react";
import { DropZone } from "@/components/shell/drop-zone";
import { textOf } from "@/components/shell/dropped-files";
import { useTask } from "@/components/shell/tasks";
import { sumBy } from "@/lib/base/collections";
import { pastedText } from "./pasted-text";

const MOST_MEGABYTES = 2;

async function decodeFiles(dropped: Promise<File[]>): Promise<void> {
  const files = await dropped;
  if (sumBy(files, ({ size }) => size) > MOST_MEGABYTES * 1e6)
    throw new Error(`The decoder takes at most ${MOST_MEGABYTES} MB. To open a cluster's dump, drop it on the matrix.`);
  pastedText.write((await Promise.all(files.map(textOf))).join("\n"));
}

export function DecoderDrop(): ReactNode {
  const run = useTask();
  return (
    <DropZone title="Drop to decode" onDrop={(files) => run("Reading the file", () => decodeFiles(files))}>
      The output of kubectl describe pod, or events. It stays in this browser tab.
    </DropZone>
  );
}
