import { unique } from "@/lib/base/collections";
import { interrupted, type PageStatus } from "@/lib/server/session/status";
import { HOME, parseAddress, SOURCE_PARAMETER } from "@/lib/server/source-address";
import { showDirectionMarks } from "./direction-marks";
import { SERVER_GONE } from "./request";

export interface Status extends PageStatus {
  /** The page's event stream from the server is open. */
  connected: boolean;
}

/** `statuses` has the home source first, and is absent while the server does not answer. */
type TabMessage = { type: "heard"; statuses?: PageStatus[] } | { type: "hello" };

const NAME = "podfit-status";
/** A tab holds a lock of this name plus its source's address. The browser frees it when the tab closes. */
const WANTS = "podfit-wants ";
const RECONNECT_MS = 1000;

function unheard(address: string): PageStatus {
  const source = address === HOME ? { type: "live" as const, name: "" } : parseAddress(address);
  const nothing = { revision: "", warnings: [], contexts: [], switched: false, homeName: "" };
  return { ...source, ...nothing, state: "loading", sourceId: address };
}

/**
 * The status of this tab's source, kept current.
 * A browser allows six connections to one server, so one tab holds a stream of every tab's source and passes it on.
 */
class StatusFeed {
  status: Status | undefined;
  /** The source that this tab looks at. */
  address = HOME;
  private readonly listeners = new Set<() => void>();
  private tabs: BroadcastChannel | undefined;
  private last: TabMessage | undefined;
  private wanted: { address: string; release: AbortController } | undefined;
  private stream: EventSource | undefined;
  private streamed = "";
  private retry: number | undefined;

  readonly subscribe = (listener: () => void): (() => void) => {
    if (!this.tabs) this.join();
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Moves this tab, and no other, to a source. */
  look(address: string): void {
    if (address === this.address) return;
    this.address = address;
    this.wanted?.release.abort();
    this.wanted = undefined;
    if (this.status?.sourceId !== address) this.set(undefined);
    if (this.last) this.hear(this.last);
  }

  private join(): void {
    this.address = new URLSearchParams(window.location.search).get(SOURCE_PARAMETER) || HOME;
    this.tabs = new BroadcastChannel(NAME);
    this.tabs.onmessage = ({ data }: MessageEvent<TabMessage>) => this.hear(data);
    // Locks exist only on HTTPS and loopback. Elsewhere each tab has a stream of its own.
    if (navigator.locks) navigator.locks.request(NAME, () => new Promise(() => this.connect()));
    else this.connect();
    this.tell({ type: "hello" });
  }

  private async connect(): Promise<void> {
    const held = (await navigator.locks?.query())?.held ?? [];
    const others = held.flatMap(({ name }) => (name?.startsWith(WANTS) ? name.slice(WANTS.length) : []));
    const addresses = unique([HOME, ...[...others, this.wanted?.address ?? HOME].sort()]);
    const url = `/api/events?${new URLSearchParams(addresses.map((address) => [SOURCE_PARAMETER, address]))}`;
    if (url === this.streamed) return this.last && this.tell(this.last);
    clearTimeout(this.retry);
    this.stream?.close();
    const stream = new EventSource(url);
    stream.onmessage = ({ data }: MessageEvent<string>) => this.publish(JSON.parse(data));
    // EventSource gives up for good on a proxy's error page, so the retry is made here.
    stream.onerror = () => {
      stream.close();
      this.streamed = "";
      this.publish(undefined);
      this.retry = window.setTimeout(() => this.connect(), RECONNECT_MS);
    };
    this.stream = stream;
    this.streamed = url;
  }

  private hear(message: TabMessage): void {
    if (message.type === "hello") {
      if (this.stream) this.connect();
      return;
    }
    this.last = message;
    const { statuses } = message;
    if (!statuses) {
      this.set({ ...interrupted(this.status ?? unheard(this.address), SERVER_GONE), connected: false });
      return;
    }
    const own = statuses.find(({ sourceId }) => sourceId === this.address || this.address === HOME);
    if (!own || own.switched) this.want();
    if (own)
      this.set({ ...JSON.parse(showDirectionMarks(JSON.stringify(own))), sourceId: own.sourceId, connected: true });
  }

  /** Asks the stream's holder to include this tab's source. */
  private want(): void {
    if (this.wanted) return;
    const release = new AbortController();
    this.wanted = { address: this.address, release };
    const announce = (): void => (this.stream ? void this.connect() : this.tell({ type: "hello" }));
    const hold = (): Promise<unknown> | undefined => {
      if (release.signal.aborted) return undefined;
      announce();
      return new Promise((resolve) => release.signal.addEventListener("abort", resolve));
    };
    if (navigator.locks) navigator.locks.request(WANTS + this.address, { mode: "shared" }, hold);
    else announce();
  }

  private publish(statuses: PageStatus[] | undefined): void {
    this.tell({ type: "heard", statuses });
    this.hear({ type: "heard", statuses });
  }

  private tell(message: TabMessage): void {
    if (navigator.locks) this.tabs?.postMessage(message);
  }

  private set(status: Status | undefined): void {
    if (JSON.stringify(status) === JSON.stringify(this.status)) return;
    this.status = status;
    for (const listener of this.listeners) listener();
  }
}

export const statusFeed = new StatusFeed();
