import type { Failure } from "@/lib/service/refusal";
import type { Answer, Call } from "@/lib/service/service";
import type { ViewOptions } from "@/lib/service/session";
import type { SourceFlags } from "@/lib/service/source-flags";
import type { ServiceStatus } from "@/lib/service/status";
import type { UploadedFile } from "@/lib/sources/files/inputs";

/** What a worker is to open. */
export interface Assignment extends SourceFlags, ViewOptions {
  uploads?: UploadedFile[];
}

export type ToWorker = { id: number; request: Call } | "stop";

export type FromWorker = { status: ServiceStatus } | { id: number; body: Answer } | { id: number; failure: Failure };
