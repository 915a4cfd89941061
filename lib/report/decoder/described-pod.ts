import { sumBy } from "@/lib/base/collections";

/** What `kubectl describe pod` shows that bears on why the pod is not running. */
export interface DescribedPod {
  name: string;
  node?: string;
  nominatedNode?: string;
  status: string;
  /** Of a pod that failed or was evicted. */
  reason?: string;
  message?: string;
  isScheduled?: boolean;
  selectors: string[];
  /** Without the two that every pod gets. */
  tolerations: string[];
  spread: string[];
  claims: string[];
  containers: DescribedContainer[];
  /** Oldest first. Undefined if the text ends before its events. */
  events?: DescribedEvent[];
}

export interface DescribedContainer {
  name: string;
  isInit: boolean;
  image?: string;
  state?: string;
  reason?: string;
  requests: [resource: string, amount: string][];
}

export interface DescribedEvent {
  isWarning: boolean;
  reason: string;
  /** Since it was last seen, as kubectl writes it. */
  age: string;
  message: string;
}

/** A line and the lines that are indented under it. */
interface Block {
  key: string;
  value: string;
  lines: string[];
}

const NONE = /^<(?:none|unset)>$/;
const DEFAULT_TOLERATION = /^node\.kubernetes\.io\/(?:not-ready|unreachable):NoExecute/;
const EVENT = /^\s*(Normal|Warning)\s+(\S+)\s+(\S+)(?:\s+\(x\d+ over [^)]*\))?\s+(?:\S+(?:, \S+)?\s+)?(.*)$/;
const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, y: 31_536_000 };

const indentOf = (line: string): number => line.search(/\S/);

function blocksOf(lines: string[]): Block[] {
  const blocks: Block[] = [];
  const indent = indentOf(lines[0] ?? "");
  for (const line of lines) {
    const [, key, value = ""] = (indentOf(line) <= indent && /^\s*([\w ./-]+):(?:\s+(.*))?$/.exec(line)) || [];
    if (key) blocks.push({ key, value: value.trim(), lines: [] });
    else blocks.at(-1)?.lines.push(line);
  }
  return blocks;
}

function find(blocks: Block[], key: string): Block | undefined {
  return blocks.find((block) => block.key === key);
}

function valueAt(blocks: Block[], key: string): string | undefined {
  const value = find(blocks, key)?.value;
  return value && !NONE.test(value) ? value : undefined;
}

function listAt(blocks: Block[], key: string): string[] {
  const { value = "", lines = [] } = find(blocks, key) ?? {};
  return [value, ...lines].map((item) => item.trim()).filter((item) => item && !NONE.test(item));
}

function containersIn(block: Block | undefined, isInit: boolean): DescribedContainer[] {
  return blocksOf(block?.lines ?? []).map(({ key, lines }) => {
    const fields = blocksOf(lines);
    return {
      name: key,
      isInit,
      image: valueAt(fields, "Image"),
      state: valueAt(fields, "State"),
      reason: valueAt(blocksOf(find(fields, "State")?.lines ?? []), "Reason"),
      requests: blocksOf(find(fields, "Requests")?.lines ?? []).map(({ key, value }) => [key, value]),
    };
  });
}

/** NaN for `<unknown>`. */
function secondsIn(age: string): number {
  const parts = [...age.matchAll(/(\d+)([smhdy])/g)];
  if (parts.length === 0) return Number.NaN;
  return sumBy(parts, ([, count, unit = ""]) => Number(count) * (SECONDS[unit] ?? 0));
}

function eventsIn({ lines }: Block): DescribedEvent[] {
  const events: DescribedEvent[] = [];
  for (const line of lines) {
    const [, type, reason = "", age = "", message = ""] = EVENT.exec(line) ?? [];
    const last = events.at(-1);
    if (type) events.push({ isWarning: type === "Warning", reason, age, message });
    // A terminal folds a long message over lines.
    else if (last) last.message += ` ${line.trim()}`;
  }
  // kubectl orders events by a time that the scheduler's own events lack.
  const isDated = events.every(({ age }) => secondsIn(age) >= 0);
  return isDated ? events.sort((a, b) => secondsIn(b.age) - secondsIn(a.age)) : events;
}

function podIn(blocks: Block[]): DescribedPod {
  const events = find(blocks, "Events");
  const scheduled = /^\s*PodScheduled\s+(\w+)/m.exec(find(blocks, "Conditions")?.lines.join("\n") ?? "")?.[1];
  const volumes = blocksOf(find(blocks, "Volumes")?.lines ?? []);
  return {
    name: [valueAt(blocks, "Namespace"), valueAt(blocks, "Name")].filter(Boolean).join("/"),
    node: valueAt(blocks, "Node")?.split("/")[0] || undefined,
    nominatedNode: valueAt(blocks, "NominatedNodeName"),
    status: valueAt(blocks, "Status") ?? "Pending",
    reason: valueAt(blocks, "Reason"),
    message: valueAt(blocks, "Message"),
    isScheduled: scheduled === undefined ? undefined : scheduled === "True",
    selectors: listAt(blocks, "Node-Selectors"),
    tolerations: listAt(blocks, "Tolerations").filter((item) => !DEFAULT_TOLERATION.test(item)),
    spread: listAt(blocks, "Topology Spread Constraints"),
    claims: volumes.flatMap(({ lines }) => valueAt(blocksOf(lines), "ClaimName") ?? []),
    containers: [
      ...containersIn(find(blocks, "Init Containers"), true),
      ...containersIn(find(blocks, "Containers"), false),
    ],
    events: events && eventsIn(events),
  };
}

/** The pods in the output of `kubectl describe`, which may be indented, as in a ticket. Empty for any other text. */
export function describedPods(text: string): DescribedPod[] {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== "" && !/^\s*```/.test(line));
  const first = lines.findIndex((line) => /^\s*Name:\s+\S+\s*$/.test(line));
  const objects: Block[][] = [];
  for (const block of first < 0 ? [] : blocksOf(lines.slice(first))) {
    if (block.key === "Name") objects.push([]);
    objects.at(-1)?.push(block);
  }
  return objects.filter((blocks) => find(blocks, "Node") && find(blocks, "Status")).map(podIn);
}
