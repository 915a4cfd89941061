import { Command, InvalidArgumentError } from "commander";
import { labVersion } from "../binaries";
import { withLab } from "../lab";
import { describeDisagreement, describeTally } from "./describe";
import { runDifferential } from "./run";

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

const { kubeVersion, ...options } = new Command("differential")
  .description("Compares podfit with the real scheduler on generated clusters. Exits 1 if they disagree.")
  .option("--verdicts <n>", "pod × node × filter verdicts that must agree; 1 runs one cluster", wholeNumber, 100_000)
  .option("--seed <n>", "seed of the first cluster; each further one takes the next", wholeNumber, 1)
  .option("--reduce <n>", "disagreements to reduce to a small case", wholeNumber, 1)
  .option("--kube-version <version>", "the scheduler's release", labVersion())
  .parse()
  .opts<{ verdicts: number; seed: number; reduce: number; kubeVersion: string }>();

const tally = await withLab({ version: kubeVersion, controllers: false, holdPods: true }, (lab) =>
  runDifferential(lab, {
    ...options,
    onDisagreement: (disagreement) => console.log(describeDisagreement(disagreement)),
    onProgress: (soFar) => console.error(describeTally(soFar)),
  }),
);
console.log(`Kubernetes ${kubeVersion}: ${describeTally(tally)}`);
process.exitCode = tally.disagreements.length === 0 && tally.agreed >= options.verdicts ? 0 : 1;
