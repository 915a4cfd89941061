import * as z from "zod";
import { defineQuery } from "@/lib/features/query";
import { waitingGroups } from "./waiting-groups";

export const metricsQueries = {
  waitingGroups: defineQuery({ params: z.object({}), answer: waitingGroups }),
};
