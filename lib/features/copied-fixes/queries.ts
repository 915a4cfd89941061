import * as z from "zod";
import { defineQuery, nameParam } from "@/lib/features/query";
import { workloadState } from "./workload-state";

const workload = z.object({ kind: nameParam, namespace: nameParam.optional(), name: nameParam });

export const copiedFixQueries = {
  /** Each state names its workload, so an answer can be read after the question has changed. */
  workloadStates: defineQuery({
    params: z.object({ workloads: z.array(workload).max(1000) }),
    answer: ({ cluster }, { workloads }) => workloads.map((ref) => ({ ref, state: workloadState(cluster, ref) })),
  }),
};
