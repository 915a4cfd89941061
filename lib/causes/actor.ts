/** Who must act. */
export type Actor = "workload-team" | "platform-team" | "other-team" | "nobody";
