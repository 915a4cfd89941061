import type { Actor } from "@/lib/diagnose/actor";
import type { ReleaseOutcome } from "../release/outcome";
import type { Placement } from "./placement";
import type { Action, Step } from "./steps";
import { type FixTarget, refTo } from "./target";

export type FixFormat = "patch" | "helm-values" | "kustomize" | "aks-extension" | "command" | "none";

const WEAKEST_FIRST = ["guess", "schema", "catalogue", "release", "render", "workload"] as const;

/** How podfit knows that editing this field produces that pod. */
export type Basis = (typeof WEAKEST_FIRST)[number];

export function weakestBasis(bases: Basis[]): Basis | undefined {
  return WEAKEST_FIRST.find((basis) => bases.includes(basis));
}

/** A sentence, or the start of one that ends in a command. */
export type Note = string | { text: string; command: Action };

/** A fix as data. Only `renderFix` turns it into bash, YAML or a diff. */
export interface FixPlan {
  title: string;
  format: FixFormat;
  target: FixTarget;
  /** The workloads that it is meant to help, which need not be its target. */
  workloads?: FixTarget[];
  /** Just the fields that change. */
  paths: string[];
  steps: Step[];
  /** The same change for another tool, as a file or as a command. */
  alternatives?: { label: string; language: "yaml" | "bash"; action: Action }[];
  basis: Basis;
  /** False for a stopgap that an owner further up will undo. */
  lasts: boolean;
  /** What to know about this form: its cost, other possible paths, how to confirm a guess. */
  notes: Note[];
  /** The changed pod was evaluated again, with all replicas and the rollout, and fits. */
  verified: boolean;
  /** Everywhere it could then land. */
  poolsAfter: string[];
  /** The nodes behind `poolsAfter`, and the nodes that the fix adds. The map draws them, and the report leaves them out. */
  nodesAfter?: string[];
  newNodes?: { zone?: string; count: number }[];
  /** For a fix of a whole Helm release: what becomes of each of its workloads. */
  release?: ReleaseOutcome;
  /** For a fix that serves many waiting workloads together: how many, and their pods that lack a node. */
  backlog?: { workloads: number; pods: number };
  /** The pool that it aims at, if one. */
  pool?: string;
  actor: Actor;
  /** Guarantees that it gives up. */
  weakens: string[];
  /** What else must change, which podfit cannot check. */
  alsoNeeds: string[];
  /** A short message to send to whoever must act. */
  request?: string;
}

export type PlanDraft = Pick<FixPlan, "title" | "target"> & Partial<FixPlan>;
export type UntitledDraft = Omit<PlanDraft, "title">;

/** Who must act, and the message to send them. */
export type FixRequest = Pick<FixPlan, "actor" | "request">;

/** A change of placement in the form that one owner takes, before it is verified and given a title. */
export interface EditPlan<First extends Action = Action> extends UntitledDraft {
  steps: [Step & First, ...Step[]];
  notes: Note[];
  /** The placement that these steps give once the owner has acted on them. */
  produces: Placement;
}

/** Fills in a plan that is not verified unless the draft says so. */
export function planOf(draft: PlanDraft): FixPlan {
  return {
    format: draft.paths?.length ? "patch" : draft.steps?.length ? "command" : "none",
    paths: [],
    steps: [],
    basis: "workload",
    lasts: true,
    notes: [],
    verified: false,
    poolsAfter: [],
    actor: "workload-team",
    weakens: [],
    alsoNeeds: [],
    ...draft,
    target: refTo(draft.target),
  };
}

/** `wish` completes "Could you", `blocked` names what cannot run, and `why` completes "because". */
export function platformRequest(wish: string, blocked: string, why: string): FixRequest {
  return { actor: "platform-team", request: `Could you ${wish}? ${blocked} cannot run because ${why}.` };
}

/** The plan, with something that must happen first and that podfit cannot check. */
export function needing(plan: FixPlan, need: string): FixPlan {
  return { ...plan, verified: false, alsoNeeds: [need, ...plan.alsoNeeds] };
}

export function withNotes<Plan extends { notes: Note[] }>(plan: Plan, ...notes: Note[]): Plan {
  return { ...plan, notes: [...notes, ...plan.notes] };
}
