import type { NodeState } from "@/lib/model/node-state";
import type { FilterName } from "./filter";
import type { Judgement } from "./judgement";
import { filterMessage } from "./scheduler-message";

type NamesByFilter = Partial<Record<FilterName, string[]>>;

/** A judgement by node name, in the form in which the real scheduler's verdicts are recorded. */
export interface NodeVerdicts {
  feasibleNodes: string[];
  unknownNodes: string[];
  rejectedBy: NamesByFilter;
  unknownBy: NamesByFilter;
  message?: string;
}

function names(nodes: readonly NodeState[]): string[] {
  return nodes.map(({ name }) => name);
}

export function nodeVerdicts(judgement: Judgement): NodeVerdicts {
  const byFilter = (nodesOf: (filter: FilterName) => NodeState[]): NamesByFilter =>
    Object.fromEntries(
      judgement.filters
        .map(({ name }) => [name, names(nodesOf(name))] as const)
        .filter(([, nodes]) => nodes.length > 0),
    );
  return {
    feasibleNodes: names(judgement.feasible),
    unknownNodes: names(judgement.unknown),
    rejectedBy: byFilter((filter) => judgement.rejectedBy(filter)),
    unknownBy: byFilter((filter) => judgement.undecidedBy(filter)),
    message: filterMessage(judgement),
  };
}
