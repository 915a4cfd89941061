import { sumBy } from "@/lib/base/collections";
import { counted } from "@/lib/base/english";
import { code, quote } from "@/lib/base/prose";
import { TOPICS } from "@/lib/scheduler/topics";
import { AUTOSCALER_PHRASES, KARPENTER_PHRASES } from "./autoscaler-phrases";
import { captures, FILTER_PHRASES, type Gloss, lookUp, type Phrasebook, PREEMPTION_PHRASES } from "./phrasebook";
import { decodeScaleDown } from "./scale-down";

export interface DecodedPhrase extends Gloss {
  /** The message's own words. */
  text: string;
  /** How many nodes it speaks of or, for the autoscaler, node groups. */
  count?: number;
  /** The NodePool that it speaks of, for Karpenter. */
  pool?: string;
}

export interface DecodedMessage {
  /** `pod` is the present state of a described pod. */
  source: "scheduler" | "autoscaler" | "karpenter" | "pod";
  headline: string;
  /** Of an event of a described pod, as kubectl writes it. */
  age?: string;
  /** A later event has replaced it, or the pod has a node by now. */
  isOutdated?: boolean;
  /** The nodes that the scheduler counted. */
  total?: number;
  reasons: DecodedPhrase[];
  /** Why evicting other pods would not help. */
  preemption: DecodedPhrase[];
  /** What the message leaves out, or invites one to misread. */
  notes: string[];
}

export const UNRECOGNISED = "unrecognised";
/** Anything longer is data, such as a certificate, and slow to search. */
const LONGEST_EVENT_LINE = 10_000;

function decodePhrase(book: Phrasebook, phrase: string): DecodedPhrase {
  const [, number, rest = phrase] = /^(\d+) (.*)$/.exec(phrase) ?? [];
  // The oldest releases put the count last: "Insufficient cpu (3)".
  const [, text = rest, trailing] = /^(.*) \((\d+)\)$/.exec(rest) ?? [];
  const isSchedulers = book === FILTER_PHRASES || book === PREEMPTION_PHRASES;
  const meaning = `podfit does not know this reason.${isSchedulers ? " It may come from a scheduler plugin or extender of your platform." : ""}`;
  const gloss = lookUp(book, text) ?? { id: UNRECOGNISED, meaning, ...TOPICS.scheduler };
  const written = number ?? trailing;
  return { text, ...(written && { count: Number(written) }), ...gloss };
}

function decodeList(book: Phrasebook, list: string): DecodedPhrase[] {
  const phrases = list.split(/, (?=\d+ )|(?<=\(\d+\)), /).map((phrase) => phrase.trim());
  return phrases.filter(Boolean).map((phrase) => decodePhrase(book, phrase));
}

function notesOn(total: number | undefined, reasons: DecodedPhrase[], hasPreemption: boolean): string[] {
  const tallied = sumBy(reasons, (reason) => reason.count ?? 0);
  const notes = [
    tallied > 0 &&
      "Each node is counted under the first check that it fails, so curing one reason may reveal another. The reason with the most nodes is often just the pools that the pod was never meant for.",
    total !== undefined &&
      tallied > total &&
      `The counts add up to more than ${total} because a node can lack several things at once.`,
    total !== undefined &&
      tallied > 0 &&
      tallied < total &&
      `${counted(total - tallied, "node")} ${total - tallied === 1 ? "is" : "are"} not listed: the message was cut short, or the pod is tied to certain nodes by name and the rest were skipped.`,
    hasPreemption &&
      `The part after ${code("preemption:")} is no second problem. It says why evicting other pods would not help.`,
  ];
  return notes.filter((note) => note !== false);
}

// A list ends at a full stop before a space, since the dots in keys such as `nvidia.com/gpu` have none after them.
const LIST = String.raw`(.*?)(?:\.+(?=[\s"',]|$)|$)`;
const TALLY = new RegExp(
  String.raw`(?:0/(\d+) nodes (?:are )?(?:available|unavailable)|No nodes are available that match all of the (?:following )?predicates):+ ?(?:(?=preemption:|no new claims)|${LIST})` +
    String.raw`(?: ?(?:(?:no new claims to deallocate|still not schedulable|deallocation of ResourceClaim completed), )?preemption: (?:0/\d+ nodes are available: ?)?${LIST})?`,
  "g",
);

function decodeTally([, nodes, list = "", preempting = ""]: RegExpMatchArray): DecodedMessage {
  const total = nodes === undefined ? undefined : Number(nodes);
  const reasons = decodeList(FILTER_PHRASES, list);
  const preemption = decodeList(PREEMPTION_PHRASES, preempting);
  const tried = total === undefined ? "every node" : total === 1 ? "the only node" : `all ${total} nodes`;
  const triedNone = reasons.length > 0 && reasons.every((reason) => reason.count === undefined);
  const headline = triedNone
    ? "The scheduler gave up before it looked at any node."
    : `The scheduler ruled out ${tried}.`;
  const notes = notesOn(total, reasons, preemption.length > 0);
  return { source: "scheduler", headline, total, reasons, preemption, notes };
}

export function message(
  source: DecodedMessage["source"],
  headline: string,
  reasons: DecodedPhrase[] = [],
  notes: string[] = [],
): DecodedMessage {
  return { source, headline, reasons, preemption: [], notes };
}

function decodeKarpenter(text: string): DecodedMessage {
  const reasons = text.split(/; /).map((part) => {
    const pool = /(?:nodepool|provisioner):? "([^"]+)"|NodePool=([\w.-]+)/i.exec(part);
    const phrase = part.replace(/^incompatible with \w+ "[^"]+", (?:daemonset overhead=\{[^}]*\}, )?/, "");
    return { ...decodePhrase(KARPENTER_PHRASES, phrase), pool: pool?.[1] ?? pool?.[2] };
  });
  const note = reasons.every(({ pool }) => pool)
    ? "It gives a reason for each NodePool. Only that of the one that the pod is meant for matters."
    : "Every NodePool gives its reasons, one for each taint, and mostly without its name. Only those of the NodePool that the pod is meant for matter.";
  const notes = reasons.length > 1 ? [note] : [];
  return message("karpenter", "Karpenter can make no node that would take the pod.", reasons, notes);
}

const BACKOFF_NOTE = "The autoscaler leaves that group alone for some minutes, and tries its other groups meanwhile.";

/** A group's id may be a whole URL. */
function groupName(id: string): string {
  return code(id.replace(/^.*\//, ""));
}

/** Events that take one line each. */
const LINES: [RegExp, (...captured: string[]) => DecodedMessage][] = [
  [
    /pods? didn't trigger scale-up(?: \([^)]*\))?:? ?(.*)/i,
    (list) =>
      message(
        "autoscaler",
        "The cluster autoscaler will add no node for the pod.",
        decodeList(AUTOSCALER_PHRASES, list),
        [
          list.trim()
            ? "The counts are node groups, not nodes. Each was judged by the new node that it would make."
            : "It gives no reason, which usually means that it manages no node group.",
        ],
      ),
  ],
  [
    /pod triggered scale-up: \[\{(\S+) (\d+)->(\d+) \(max: (\d+)\)/i,
    (group, from, to, most) =>
      message(
        "autoscaler",
        `The cluster autoscaler is growing ${groupName(group)} from ${from} to ${to} nodes, of at most ${most}. The pod should start within minutes.`,
      ),
  ],
  [
    /Scale-up failed for group (\S+): (.*)/,
    (group, error) =>
      message(
        "autoscaler",
        `The cluster autoscaler asked for a node of ${groupName(group)}, and the cloud refused: ${quote(error)}.`,
        [],
        [BACKOFF_NOTE],
      ),
  ],
  [
    /Nodes added to group (\S+) failed to register within (\S+)/,
    (group, wait) =>
      message(
        "autoscaler",
        `The cluster autoscaler asked for nodes of ${groupName(group)}, and they did not join within ${wait.replace(/\.\d+s/, "s")}.`,
        [],
        [
          "Either the cloud had no machines, or they started and could not reach the cluster. The group's activity log at the cloud tells which.",
          BACKOFF_NOTE,
        ],
      ),
  ],
  [
    /(?:scale[- ]up .*failed|Failed adding \d+ nodes? to group \S+)(?::| due to) (.*)/i,
    (error) =>
      message("autoscaler", `The cluster autoscaler asked for a node, and the cloud refused: ${quote(error)}.`),
  ],
  [/(?:Failed to|Could not) schedule pod, (.*)/i, decodeKarpenter],
  [
    /((?:incompatible with|all available instance types exceed limits for) (?:nodepool|provisioner).*)/,
    decodeKarpenter,
  ],
  [/(NodePool requirements filtered out all .*)/, decodeKarpenter],
  [
    /Pod should schedule on:? (.*)/,
    (target) =>
      message(
        "karpenter",
        `Karpenter has found or is starting a node for the pod: ${code(target.trim())}. The pod should start within minutes.`,
      ),
  ],
];

function decodeLine(line: string): DecodedMessage[] {
  const kept = decodeScaleDown(line);
  if (kept) return [kept];
  for (const [pattern, decode] of LINES) {
    const match = pattern.exec(line);
    if (match) return [decode(...captures(match))];
  }
  return [];
}

/** A piece of a message, or one of the scheduler's that has no tally. */
function decodeFragment(line: string): DecodedMessage[] {
  const reasons = decodeList(
    FILTER_PHRASES,
    line.replace(/^.*?(?:default-scheduler|message:) +/, "").replace(/\.$/, ""),
  );
  const isKnown = reasons.some(({ id }) => id !== UNRECOGNISED);
  return isKnown ? [message("scheduler", "The scheduler could not place the pod.", reasons)] : [];
}

/** Undoes the quoting of JSON, YAML and chat programs. */
function unquote(text: string): string {
  return text
    .replace(/\\"|[“”]/g, '"')
    .replace(/''|’|\\u0027/g, "'")
    .replaceAll("\\u003e", ">");
}

/**
 * Turns the scheduler's, the cluster autoscaler's and Karpenter's messages into plain words.
 * The text may be one message or a list of events. Empty when it holds none.
 */
export function decodeMessage(pasted: string): DecodedMessage[] {
  const text = unquote(pasted);
  const lines = text.split(/\r?\n/).filter((line) => line.length <= LONGEST_EVENT_LINE);
  // Terminals and YAML fold a long message over lines. The next event starts a new one.
  const events = text
    .split(/\n(?=\s*(?:\S+\s+){0,2}(?:Warning|Normal)\s)/)
    .map((event) => event.replace(/\s+/g, " ").trim());
  const tallies = events.flatMap((event) => [...event.matchAll(TALLY)].map(decodeTally));
  const found = [...tallies, ...lines.flatMap(decodeLine)];
  const messages = found.length > 0 ? found : lines.flatMap((line) => decodeFragment(line.trim()));
  return [...new Map(messages.map((each) => [JSON.stringify(each), each])).values()];
}
