#!/usr/bin/env node
import { run } from "./program";

await run(async () => (await import("@/lib/server/built-runtime")).builtRuntime(import.meta.dirname));
