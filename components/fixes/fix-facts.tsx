import type { ReactNode } from "react";
import { Icon, type IconName } from "@/components/ui/icon";
import { Prose } from "@/components/ui/prose";
import type { Tone } from "@/components/ui/tone";
import type { Basis } from "@/lib/edits/writing";
import type { Fix } from "@/lib/fixes/fix";
import { codes } from "@/lib/report/words/phrases";
import styles from "./fix.module.css";

interface Fact {
  term: string;
  icon: IconName;
  tone: Tone;
  sentences: string[];
}

const BASES: Record<Exclude<Basis, "workload">, string> = {
  catalogue: "according to podfit's catalogue of operators and charts",
  schema: "going by the CRD's schema; podfit has not seen the operator do it",
  release: "according to the release's own templates",
  guess: "if the usual names hold. This is a guess: confirm it first",
};

/** The first claim: the changed pod fits. */
function outcomeFact({ verified, poolsAfter, format }: Fix): Fact {
  const pools = codes(poolsAfter, "or", 8);
  if (verified) {
    const where = pools && `, and can land ${poolsAfter.length === 1 ? "only " : ""}on ${pools}`;
    return { term: "Verified", icon: "check-circle", tone: "good", sentences: [`All replicas then fit${where}.`] };
  }
  const aim = pools && ` It aims at ${pools}.`;
  const sentences = format === "none" ? [] : [`podfit could not check that the pods then fit.${aim}`];
  return { term: "Not verified", icon: "question", tone: "unknown", sentences };
}

/** The second claim: this field produces that pod. It goes without saying for a workload's own template. */
function fieldFact({ basis, paths }: Fix): Fact {
  const verb = paths.length === 1 ? "produces" : "produce";
  const isClaimed = basis !== "workload" && paths.length > 0;
  const sentences = isClaimed ? [`${codes(paths)} ${verb} that pod, ${BASES[basis]}.`] : [];
  if (basis === "guess") return { term: "Guessed", icon: "question", tone: "warn", sentences };
  return { term: "Field", icon: "target", tone: "neutral", sentences };
}

/** What a fix achieves and costs. */
export function FixFacts({ fix }: { fix: Fix }): ReactNode {
  const { verified, disrupts, weakens, alsoNeeds, notes, lasts } = fix;
  const fleeting = lasts ? [] : ["An owner further up will undo it."];
  const calm = verified && disrupts.length === 0 ? ["No running pod."] : [];
  const facts: Fact[] = [
    outcomeFact(fix),
    fieldFact(fix),
    {
      term: "Disrupts",
      icon: "pause",
      tone: disrupts.length > 0 ? "warn" : "neutral",
      sentences: [...disrupts, ...calm],
    },
    { term: "Weakens", icon: "warning", tone: "warn", sentences: weakens },
    { term: "Also needs", icon: "plus", tone: "warn", sentences: alsoNeeds },
    { term: "Stopgap", icon: "clock", tone: "warn", sentences: fleeting },
    { term: "Note", icon: "info", tone: "neutral", sentences: notes },
  ];
  const told = facts.filter(({ sentences }) => sentences.length > 0);
  if (told.length === 0) return null;
  return (
    <dl className={styles.facts}>
      {told.map(({ term, icon, tone, sentences }) => (
        <div key={term}>
          <dt data-tone={tone}>
            <Icon name={icon} /> {term}
          </dt>
          {sentences.map((sentence) => (
            <dd key={sentence}>
              <Prose text={sentence} />
            </dd>
          ))}
        </div>
      ))}
    </dl>
  );
}
