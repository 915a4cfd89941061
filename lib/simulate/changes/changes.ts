import { noSuch } from "@/lib/base/did-you-mean";
import { counted } from "@/lib/base/english";
import { UserError } from "@/lib/base/errors";
import { isLabelKey, isLabelValue, LABEL_FORM } from "@/lib/k8s/label-syntax";
import { parseTaint, TAINT_EFFECTS } from "@/lib/k8s/taint-text";
import { formatTaint } from "@/lib/k8s/tolerations";
import type { Taint, TaintEffect } from "@/lib/k8s/types/node";

/** A change to the cluster. `target` names a node, pool, zone or workload, as the kind demands. */
export type Change = { target: string } & (
  | { kind: "drain" | "cordon" | "uncordon" | "lose-node" | "lose-zone" | "remove-pool" | "restart" }
  | { kind: "upgrade"; surge: number }
  | { kind: "taint"; taint: Taint }
  | { kind: "untaint"; key: string; effect?: TaintEffect }
  | { kind: "label"; key: string; value: string }
  | { kind: "unlabel"; key: string }
  | { kind: "add-nodes"; count: number; zone?: string }
  | { kind: "replicas"; count: number }
);

export type ChangeKind = Change["kind"];
export type ChangeOf<Kind extends ChangeKind> = Change & { kind: Kind };

/** What follows `kind:` in a change's text form, and the flag `--kind`. */
export const CHANGE_FORMS: Readonly<Record<ChangeKind, string>> = {
  drain: "NODE",
  cordon: "NODE",
  uncordon: "NODE",
  "lose-node": "NODE",
  "lose-zone": "ZONE",
  "remove-pool": "POOL",
  upgrade: "POOL[=SURGE]",
  taint: "POOL=key=value:Effect",
  untaint: "POOL=key[:Effect]",
  label: "POOL=key=value",
  unlabel: "POOL=key",
  "add-nodes": "POOL=N[@ZONE]",
  replicas: "NAMESPACE/WORKLOAD=N",
  restart: "NAMESPACE/NAME",
};

export const MOST_ADDED = 5000;
/** As on GKE. */
export const DEFAULT_SURGE = 1;

function isKind(word: string): word is ChangeKind {
  return Object.hasOwn(CHANGE_FORMS, word);
}

function splitAt(text: string, sign: string): [before: string, after: string | undefined] {
  const index = text.indexOf(sign);
  return index < 0 ? [text, undefined] : [text.slice(0, index), text.slice(index + 1)];
}

function checkPair(key: string, value = ""): void {
  const [part, text] = !isLabelKey(key) ? ["key", key] : !isLabelValue(value) ? ["value", value] : [];
  if (!part) return;
  throw new UserError(`Kubernetes would refuse the ${part} ${JSON.stringify(text)}. ${LABEL_FORM}.`);
}

function readEffect(word: string): TaintEffect {
  const effect = TAINT_EFFECTS.find((known) => known === word);
  if (!effect) throw noSuch("taint effect", word, TAINT_EFFECTS);
  return effect;
}

function readCount(text: string, least: number): number {
  const count = /^\d+$/.test(text) ? Number(text) : Number.NaN;
  if (count >= least && count <= MOST_ADDED) return count;
  throw new UserError(`${JSON.stringify(text)} is not a whole number from ${least} to ${MOST_ADDED}.`);
}

function readDetail(kind: ChangeKind, target: string, detail: string): Change | undefined {
  const [pair, effect] = splitAt(detail, ":");
  const [key, value] = splitAt(pair, "=");
  if (/taint|label/.test(kind)) checkPair(key, value);
  switch (kind) {
    case "taint": {
      const taint = effect === undefined ? undefined : parseTaint(`${pair}:${readEffect(effect)}`);
      return taint && { kind, target, taint };
    }
    case "untaint":
      return { kind, target, key, ...(effect !== undefined && { effect: readEffect(effect) }) };
    case "label":
      return value === undefined || effect !== undefined ? undefined : { kind, target, key, value };
    case "unlabel":
      return { kind, target, key };
    case "add-nodes": {
      const [count, zone] = splitAt(detail, "@");
      return { kind, target, count: readCount(count, 1), ...(zone && { zone }) };
    }
    case "replicas":
      return { kind, target, count: readCount(detail, 0) };
    default:
      return undefined;
  }
}

function readArgument(kind: ChangeKind, argument: string): Change | undefined {
  const [target, detail] = splitAt(argument, "=");
  if (target === "") return undefined;
  if (kind === "upgrade") return { kind, target, surge: detail === undefined ? DEFAULT_SURGE : readCount(detail, 0) };
  if (CHANGE_FORMS[kind].includes("=")) return detail ? readDetail(kind, target, detail) : undefined;
  return detail === undefined ? ({ kind, target } as Change) : undefined;
}

/** Reads the form that changes have in a URL, such as `drain:node-7` or `add-nodes:general=2`. */
export function parseChange(text: string): Change {
  const [kind, argument = ""] = splitAt(text.trim(), ":");
  if (!isKind(kind)) throw noSuch("kind of change", kind, Object.keys(CHANGE_FORMS));
  const change = readArgument(kind, argument.trim());
  if (!change) throw new UserError(`Cannot read ${JSON.stringify(argument)}: ${kind} takes ${CHANGE_FORMS[kind]}.`);
  return change;
}

function detailOf(change: Change): string | undefined {
  switch (change.kind) {
    case "taint":
      return formatTaint(change.taint);
    case "untaint":
      return change.effect ? `${change.key}:${change.effect}` : change.key;
    case "label":
      return `${change.key}=${change.value}`;
    case "unlabel":
      return change.key;
    case "add-nodes":
      return change.zone ? `${change.count}@${change.zone}` : `${change.count}`;
    case "replicas":
      return `${change.count}`;
    case "upgrade":
      return change.surge === DEFAULT_SURGE ? undefined : `${change.surge}`;
    default:
      return undefined;
  }
}

export function formatChange(change: Change): string {
  const detail = detailOf(change);
  return `${change.kind}:${change.target}${detail === undefined ? "" : `=${detail}`}`;
}

/** A short imperative, with values in backticks. */
export function describeChange(change: Change): string {
  const [target, detail] = [`\`${change.target}\``, `\`${detailOf(change)}\``];
  if (change.kind === "add-nodes") {
    const zone = change.zone ? ` in \`${change.zone}\`` : "";
    return `Add ${counted(change.count, "node")} to ${target}${zone}`;
  }
  if (change.kind === "upgrade") return `Upgrade pool ${target} with a surge of ${change.surge}`;
  return {
    drain: `Drain ${target}`,
    cordon: `Cordon ${target}`,
    uncordon: `Uncordon ${target}`,
    "lose-node": `Lose node ${target}`,
    "lose-zone": `Lose zone ${target}`,
    "remove-pool": `Remove pool ${target}`,
    taint: `Taint ${target} with ${detail}`,
    untaint: `Remove taint ${detail} from ${target}`,
    label: `Label ${target} with ${detail}`,
    unlabel: `Remove label ${detail} from ${target}`,
    replicas: `Scale ${target} to ${detailOf(change)}`,
    restart: `Restart ${target}`,
  }[change.kind];
}
