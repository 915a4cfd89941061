import * as z from "zod";
import { defineQuery } from "@/lib/features/query";
import { workloadState } from "./workload-state";

const name = z.string().max(1000);
const workload = z.object({ kind: name, namespace: name.optional(), name });

export const copiedFixQueries = {
  /** Each state names its workload, so an answer can be read after the question has changed. */
  workloadStates: defineQuery({
    params: z.object({ workloads: z.array(workload).max(1000) }),
    answer: ({ cluster }, { workloads }) => workloads.map((ref) => ({ ref, state: workloadState(cluster, ref) })),
  }),
};
