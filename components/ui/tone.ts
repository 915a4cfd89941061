/** Set as `data-tone`, which gives CSS `--tone` and `--tone-soft`. */
export type Tone = "neutral" | "accent" | "good" | "bad" | "warn" | "info" | "unknown";
