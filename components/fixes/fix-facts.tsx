import type { ReactNode } from "react";
import { Icon, type IconName } from "@/components/ui/icon";
import { Prose } from "@/components/ui/prose";
import type { Tone } from "@/components/ui/tone";
import { codes } from "@/lib/base/prose";
import type { Fix } from "@/lib/fix/fix";
import type { Basis } from "@/lib/fix/plan/plan";
import styles from "./fix.module.css";

interface Fact {
  term: string;
  icon: IconName;
  tone: Tone;
  sentences: string[];
}

const BASES: Record<Exclude<Basis, "workload">, { term: string; source: string }> = {
  catalogue: { term: "Catalogue", source: "says podfit's catalogue of operators and charts" },
  schema: { term: "From schema", source: "going by the CRD's schema, which podfit cannot confirm" },
  release: { term: "From release", source: "as rendering the release's chart showed" },
  render: { term: "Rendered", source: "as Helm's rendering with these values showed" },
  guess: { term: "Guessed", source: "if the usual names hold: confirm that first" },
};

const UNVERIFIED = /^Not verified: |^(?=podfit cannot check)/;

/** The first claim: the changed pod fits. */
function outcomeFact({ verified, poolsAfter, format, notes, release }: Fix): Fact {
  const pools = codes(poolsAfter, "or", 8);
  if (verified) {
    const where = pools && `, and can land ${poolsAfter.length === 1 ? "only " : ""}on ${pools}`;
    const sentences = [`All replicas of ${release ? "these workloads fit together" : "the changed pod fit"}${where}.`];
    return { term: "Verified", icon: "check-circle", tone: "good", sentences };
  }
  const unknowns = notes.filter((note) => UNVERIFIED.test(note)).map((note) => note.replace(UNVERIFIED, ""));
  const why = unknowns.length > 0 ? unknowns.join(" ") : "podfit cannot check all of this.";
  const sentences = format === "none" ? [] : [`${why}${pools && ` The pods should land on ${pools}.`}`];
  return { term: "Not verified", icon: "question", tone: "unknown", sentences };
}

/** The second claim: this field produces that pod. It is left out for a workload's own template. */
function fieldFacts({ basis, paths, release }: Fix): Fact[] {
  if (basis === "workload" || paths.length === 0) return [];
  const { term, source } = BASES[basis];
  const sentences = [
    `${codes(paths)} ${paths.length === 1 ? "produces" : "produce"} ${release ? "those pods" : "that pod"}, ${source}.`,
  ];
  return [
    basis === "guess"
      ? { term, icon: "question", tone: "warn", sentences }
      : { term, icon: "book", tone: "neutral", sentences },
  ];
}

/** What a fix achieves and costs. */
export function FixFacts({ fix }: { fix: Fix }): ReactNode {
  const { verified, disrupts, weakens, alsoNeeds, notes, lasts } = fix;
  const fleeting = lasts || fix.format === "none" ? [] : ["An owner further up will undo it."];
  const calm = verified && disrupts.length === 0 ? ["No running pod."] : [];
  const facts: Fact[] = [
    outcomeFact(fix),
    ...fieldFacts(fix),
    {
      term: "Disrupts",
      icon: "pause",
      tone: disrupts.length > 0 ? "warn" : "neutral",
      sentences: [...disrupts, ...calm],
    },
    { term: "Weakens", icon: "warning", tone: "warn", sentences: weakens },
    { term: "Also needs", icon: "plus", tone: "warn", sentences: alsoNeeds },
    { term: "Stopgap", icon: "clock", tone: "warn", sentences: fleeting },
    { term: "Note", icon: "info", tone: "neutral", sentences: notes.filter((note) => !UNVERIFIED.test(note)) },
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
