import fs from "node:fs";
import path from "node:path";
import type { Lab } from "./lab";

/** Runs a folder's `setup*.yaml` (kubectl create) and `setup*.sh` (bash) in name order, settling after each. */
export async function play(lab: Lab, folder: string): Promise<void> {
  const steps = fs.readdirSync(folder).filter((name) => /^setup.*\.(yaml|sh)$/.test(name));
  for (const step of steps.sort()) {
    const file = path.resolve(folder, step);
    if (step.endsWith(".sh")) await lab.run(fs.readFileSync(file, "utf8"), folder);
    else await lab.kubectl("create", "--validate=false", "--filename", file);
    await lab.settle();
  }
}
