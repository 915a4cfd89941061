import { EventEmitter, once } from "node:events";
import * as z from "zod";
import { recordOf } from "@/lib/base/json-tree";
import type { Api } from "./api";
import { retryAfter, statusOf } from "./api-error";
import type { LiveStore } from "./store";
import { pause } from "./timing";

const groupList = z.object({
  groups: z.array(z.object({ name: z.string(), versions: z.array(z.object({ groupVersion: z.string() })) })),
});

/** A hardened server may hide these paths, and is reachable all the same. */
function ifHidden(error: unknown): undefined {
  if (statusOf(error) !== 403 && statusOf(error) !== 404) throw error;
}

/**
 * One small request at a steady pace. It tells whether the server is there and which API groups it serves.
 * In an outage every feed waits for it, so that the server sees one client knocking and not thirty.
 */
export class Pulse {
  heardAt = Date.now();
  private versions: Map<string, string[]> | undefined;
  private isDown = false;
  private readonly beats = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly api: Api,
    private readonly store: LiveStore,
  ) {}

  /** The versions of a group that are served, preferred first. Undefined if the server does not say. */
  versionsOf(group: string): string[] | undefined {
    return this.versions && (this.versions.get(group) ?? []);
  }

  /** The first contact, which throws if the server cannot be reached. */
  async start(): Promise<void> {
    const [groups] = await Promise.all([this.api.json("/apis").catch(ifHidden), this.readVersion()]);
    this.heard(groups);
  }

  async run(): Promise<void> {
    const { signal, timing } = this.api;
    for (let wait = timing.pulse; ; ) {
      await pause(wait, signal);
      if (signal.aborted) return;
      try {
        await this.beat();
        wait = timing.pulse;
      } catch (error) {
        if (signal.aborted) return;
        this.isDown = true;
        this.store.failing(this, error, this.heardAt);
        wait = Math.max(timing.pulse, retryAfter(error));
      }
    }
  }

  async whenReachable(): Promise<void> {
    if (this.isDown) await once(this.beats, "beat", { signal: this.api.signal }).catch(() => {});
  }

  private async beat(): Promise<void> {
    const groups = await this.api.text("/apis").then(JSON.parse).catch(ifHidden);
    // It may have been down for an upgrade.
    if (this.isDown) await this.readVersion();
    this.heard(groups);
    this.store.recovered(this);
  }

  async readVersion(): Promise<void> {
    const { gitVersion } = recordOf(await this.api.json("/version").catch(ifHidden));
    if (typeof gitVersion === "string") this.store.cluster.setServerVersion(gitVersion);
  }

  private heard(answer: unknown): void {
    const groups = groupList.safeParse(answer).data?.groups;
    this.versions = groups && new Map(groups.map((group) => [group.name, group.versions.map((v) => v.groupVersion)]));
    this.heardAt = Date.now();
    this.isDown = false;
    this.beats.emit("beat");
  }
}
