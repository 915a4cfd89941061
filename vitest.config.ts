import { defineConfig } from "vitest/config";

const exclude = ["node_modules/**", "dist/**", ".next*/**", "e2e/**"];

export default defineConfig({
  resolve: { alias: { "@/": `${import.meta.dirname}/` } },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["**/*.test.{ts,tsx}"],
          exclude: [...exclude, "**/*.lab.test.ts"],
          testTimeout: 60_000,
        },
      },
      {
        extends: true,
        // Each file starts a control plane of its own, so they take turns.
        test: {
          name: "lab",
          include: ["**/*.lab.test.ts"],
          exclude,
          fileParallelism: false,
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
