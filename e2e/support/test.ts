import { test as base, expect, type Page } from "@playwright/test";
import { type Lab, type LabOptions, sharedLab } from "@/lab/lab";
import { settled, visit } from "./dashboard";
import { type Launch, type Served, servePodfit } from "./podfit";

interface TestFixtures {
  /** Starts another server with these arguments. It stops with the test. */
  serve(args: string[], options?: Launch): Promise<Served>;
  labOptions: LabOptions;
  /** An empty cluster on a real control plane. Only for a file named `*.lab.spec.ts`. */
  lab: Lab;
  /** Patterns for the console errors that a test expects. Any other fails it. */
  expectedErrors: RegExp[];
}

/** Playwright's `test`, with `baseURL` on the demo. A page that logs an error or calls another origin fails it. */
export const test = base.extend<TestFixtures, { demoUrl: string; tab: Page }>({
  demoUrl: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      if (process.env.PODFIT_E2E_URL) return use(process.env.PODFIT_E2E_URL);
      const demo = await servePodfit(["--demo"]);
      await use(demo.url);
      await demo.stop();
    },
    { scope: "worker" },
  ],

  tab: [
    async ({ browser, demoUrl }, use, { project }) => {
      const { viewport, permissions, reducedMotion } = project.use;
      const page = await browser.newContext({ viewport, permissions, reducedMotion }).then((own) => own.newPage());
      await page.goto(demoUrl);
      await settled(page);
      await use(page);
      await page.context().close();
    },
    { scope: "worker" },
  ],

  baseURL: ({ demoUrl }, use) => use(demoUrl),

  // It needs the context so as to close the pages first, which would otherwise log their lost connection.
  serve: async ({ context }, use) => {
    const servers: Served[] = [];
    await use(async (args, options) => {
      const server = await servePodfit(args, options);
      servers.push(server);
      return server;
    });
    await Promise.all(context.pages().map((page) => page.close()));
    await Promise.all(servers.map((server) => server.stop()));
  },

  labOptions: [{}, { option: true }],

  lab: async ({ labOptions }, use, testInfo) => {
    if (testInfo.project.name !== "lab") throw new Error("A test that uses `lab` belongs in a *.lab.spec.ts file.");
    await use(await sharedLab(labOptions));
  },

  expectedErrors: [
    async ({ context }, use) => {
      const expected: RegExp[] = [];
      const problems: string[] = [];
      context.on("console", (message) => {
        if (message.type() === "error") problems.push(`${message.text()} (${message.location().url})`);
      });
      context.on("weberror", (error) => problems.push(String(error.error())));
      context.on("request", (request) => {
        const { origin, protocol } = new URL(request.url());
        if (!protocol.startsWith("http") || request.isNavigationRequest() || request.serviceWorker()) return;
        const own = new URL(request.frame().url()).origin;
        if (own !== "null" && origin !== own) problems.push(`Asked another origin for ${request.url()}`);
      });
      await use(expected);
      expect(problems.filter((problem) => !expected.some((pattern) => pattern.test(problem)))).toEqual([]);
    },
    { auto: true },
  ],
});

/**
 * A `test` whose page is on the demo's matrix already, and is shared with the worker's other such tests. Loading the
 * page costs more than most tests do. It is not for a test of a first visit, or one that resizes or leaves the page.
 */
export const testInOpenTab = test.extend({
  context: ({ tab }, use) => use(tab.context()),
  page: async ({ tab }, use) => {
    // With no row to show, the grid and the panel go, and their state with them.
    await visit(tab, "q=no-such-workload");
    await tab.getByRole("heading", { name: "No workload here matches" }).waitFor();
    await use(tab);
  },
});
