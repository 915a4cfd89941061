import { existsSync } from "node:fs";
import { proposedSubject } from "@/lib/check/file-fixes";
import { readInput } from "@/lib/check/input";
import { UserError } from "@/lib/k8s/user-error";
import { definitionsWanted } from "@/lib/views/check/assessment";
import { checkReport } from "@/lib/views/check/report";
import { answer } from "../answer";
import type { ReportFlags } from "../flags";
import { readManifests } from "../read-manifests";

export async function check(flags: ReportFlags & { filename: string[] }): Promise<void> {
  if (flags.filename.includes("-") && flags.from?.includes("-")) {
    throw new UserError("Standard input can be read only once. Give -f or --from a file.");
  }
  const files = await readManifests(flags.filename);
  const input = readInput(
    files.map((file) => ({ ...file, onDisk: existsSync(file.name) })),
    flags.namespace,
  );
  return answer(flags, async (session, detail) => {
    await session.source.fetch(definitionsWanted(input));
    const samplePods = input.runnables.map(({ object }) => proposedSubject(session.cluster, object).pod);
    return checkReport(session.cluster, input, { ...detail, warnings: session.warnings(samplePods) });
  });
}
