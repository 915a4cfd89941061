import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

const generated = ["node_modules/**", "dist/**", ".next*/**"];
const LAB = "**/*.lab.test.ts";
const INSTALL = "e2e/install.test.ts";

function project(test: TestProjectInlineConfiguration["test"]): TestProjectInlineConfiguration {
  return { extends: true, test };
}

function patience(ms: number): { testTimeout: number; hookTimeout: number } {
  return { testTimeout: ms, hookTimeout: ms };
}

export default defineConfig({
  resolve: { alias: { "@/": `${import.meta.dirname}/` } },
  test: {
    projects: [
      project({
        name: "unit",
        include: ["**/*.test.{ts,tsx}"],
        exclude: [...generated, LAB, "e2e/**"],
        ...patience(60_000),
      }),
      project({ name: "built", include: ["e2e/**/*.test.ts"], exclude: [LAB, INSTALL], ...patience(120_000) }),
      // Each file starts a control plane of its own, so they take turns. The scheduler has races of its own, hence the retry.
      project({
        name: "lab",
        include: [LAB],
        exclude: generated,
        fileParallelism: false,
        retry: 1,
        ...patience(300_000),
      }),
      project({ name: "install", include: [INSTALL], ...patience(900_000) }),
    ],
  },
});
