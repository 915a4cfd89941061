import { UserError } from "@/lib/k8s/user-error";
import { answer } from "../answer";
import type { ReportFlags } from "../flags";
import { readManifests } from "../read-manifests";

export async function check(flags: ReportFlags & { filename: string[] }): Promise<void> {
  if (flags.filename.includes("-") && flags.from?.includes("-")) {
    throw new UserError("Standard input can be read only once. Give -f or --from a file.");
  }
  const manifests = await readManifests(flags.filename);
  return answer(flags, async () => {
    throw new UserError(`This build cannot check manifests (${manifests.length} read).`);
  });
}
