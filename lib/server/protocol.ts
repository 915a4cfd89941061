import type { Failure } from "@/lib/service/refusal";
import type { Call } from "@/lib/service/service";
import type { ViewOptions } from "@/lib/service/session";
import type { SourceFlags } from "@/lib/service/source-flags";
import type { ServiceStatus } from "@/lib/service/status";

export interface UploadedFile {
  name: string;
  bytes: Uint8Array;
}

/** What a worker is to open. */
export interface Assignment extends SourceFlags, ViewOptions {
  uploads?: UploadedFile[];
}

export interface ToWorker {
  id: number;
  request: Call;
}

export type FromWorker = { status: ServiceStatus } | { id: number; body: string } | { id: number; failure: Failure };
