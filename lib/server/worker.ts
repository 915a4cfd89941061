import { parentPort, workerData } from "node:worker_threads";
import { failureOf } from "@/lib/service/refusal";
import { Service } from "@/lib/service/service";
import { sourceType } from "@/lib/service/source-flags";
import { listContexts, openSource, uploadedSource } from "@/lib/sources/open";
import type { Assignment, FromWorker, ToWorker } from "./protocol";

const assignment = workerData as Assignment;
const { uploads } = assignment;
const type = uploads ? "files" : sourceType(assignment);

function send(message: FromWorker): void {
  parentPort?.postMessage(message);
}

/** A broken kubeconfig offers no contexts; the source itself says what is wrong with it. */
function contexts(): string[] {
  try {
    return type === "live" ? listContexts(assignment) : [];
  } catch {
    return [];
  }
}

const service = new Service({
  ...assignment,
  type,
  contexts,
  open: () => (uploads ? uploadedSource(uploads) : openSource({ ...assignment, watch: true })),
  announce: (status) => send({ status }),
});

parentPort?.on("message", (message: ToWorker) => {
  if (message === "stop") {
    service.stop();
    process.exit();
  }
  const { id, request } = message;
  service.answer(request).then(
    (body) => send({ id, body }),
    (error: unknown) => send({ id, failure: failureOf(error) }),
  );
});

await service.start();
