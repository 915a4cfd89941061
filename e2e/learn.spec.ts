import { expect } from "@playwright/test";
import { expectAccessible } from "./support/page-checks";
import { test } from "./support/test";

const challengeOf = (page) => page.getByRole("region", { name: "Challenge" });
const clusterOf = (page) => page.getByRole("region", { name: "The cluster" });
const benchOf = (page) => page.getByRole("region", { name: "Your changes" });
const solvedMark = (page) => challengeOf(page).getByRole("heading", { name: "Solved" });
const option = (page, control, name) =>
  page.getByRole("radiogroup", { name: control, exact: true }).getByRole("radio", { name, exact: true });

/** The editor comes last, so the page is then ready for input. */
async function open(page, slug) {
  await page.goto(`/learn/${slug}`);
  await expect(page.getByRole("textbox")).toBeVisible();
}

async function replaceText(page, file, text) {
  await page.getByRole("tab", { name: file }).click();
  await page.getByRole("textbox", { name: file }).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

async function tabTo(page, target) {
  const isThere = () => target.evaluate((element) => element === document.activeElement);
  for (let presses = 0; presses < 60 && !(await isThere()); presses++) await page.keyboard.press("Tab");
  await expect(target).toBeFocused();
}

const ANSWERS = {
  "scheduler-message": { "Select disk": "ssd", "Request memory": "2Gi" },
  requests: { "Request cpu": "500m" },
  taints: { Value: "present", Effect: "NoSchedule" },
  "permit-vs-pin": { Pin: "Require payments" },
  selectors: { Disk: "Not hdd", "Ask for amd64": "In the same term" },
  "anti-affinity": { "Roll out": "Stop one first" },
  spread: { "Tainted nodes": "Leave them out" },
  volumes: { "Add a fast node": "In b" },
  priority: { "Priority class": "service, 500" },
  "scale-up": { Tolerate: "batch", "Limit of the pool, in cpu": "16" },
  devices: { Select: "At least 40Gi" },
  queues: { "Pods at a time": "3", Gate: "None" },
  owners: { "Under server": "Try it" },
};

test("each lesson in turn is solved with its controls, and none asks the server anything", async ({ page }) => {
  test.slow();
  const queries = [];
  page.on("request", (request) => request.url().includes("/api/query") && queries.push(request.url()));
  await open(page, "scheduler-message");
  for (const [slug, answer] of Object.entries(ANSWERS)) {
    await test.step(slug, async () => {
      await expect(page).toHaveURL(new RegExp(`/learn/${slug}\\b`));
      await expect(page.getByRole("textbox")).toBeVisible();
      await expect(solvedMark(page)).toBeHidden();
      await expectAccessible(page);
      for (const [control, name] of Object.entries(answer)) await option(page, control, name).check();
      await expect(solvedMark(page)).toBeVisible();
      await page.getByRole("navigation", { name: "Lessons" }).getByRole("link", { name: "Next" }).click();
    });
  }
  expect(queries).toEqual([]);
});

/** What is typed at the end of each file, after so many characters are taken back. */
const PUZZLES: Record<string, [file: string, typed: string, erased?: number][]> = {
  "awx-operator": [
    ["values.yaml", "{spec: {template: {spec: {tolerations: [{key: clusterservices, operator: Exists}]}}}}", 3],
  ],
  "aks-flux": [["extension-settings.yaml", "common.nodeSelector.kubernetes\\.azure\\.com/agentpool: system"]],
  nifikop: [
    ["nificluster.yaml", "      tolerations: [{key: nifi-dedicated, value: on_demand}]"],
    ["nifi-ingest.yaml", "      nodeSelector: {pool: nifi}"],
  ],
  "logging-operator": [
    [
      "logging.yaml",
      `nobody
    topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: fluentd}}`,
      "fluentd\n".length,
    ],
  ],
};

async function tryTemptations(page, slug) {
  await open(page, slug);
  for (const index of [0, 1]) await page.getByRole("radio", { name: "Try it" }).nth(index).check();
  await expect(benchOf(page)).toContainText("No effect.");
  await expect(solvedMark(page)).toBeHidden();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Reset" }).click();
  await expect(benchOf(page)).not.toContainText("No effect.");
}

for (const [slug, answer] of Object.entries(PUZZLES)) {
  test(`${slug} withstands the tempting edits, and is solved in YAML`, async ({ page }) => {
    await tryTemptations(page, slug);
    for (const [file, typed, erased = 0] of answer) {
      await page.getByRole("tab", { name: file }).click();
      await page.getByRole("textbox", { name: file }).press("ControlOrMeta+End");
      for (let left = erased; left > 0; left--) await page.keyboard.press("Backspace");
      await page.keyboard.insertText(typed);
    }
    await expect(solvedMark(page)).toBeVisible();
  });
}

test("config-connector withstands the tempting edits, and is solved by a policy for one namespace", async ({
  page,
}) => {
  const policy = (namespace) => `spec:
  rules:
    - match: {any: [{resources: {namespaces: ["${namespace}"]}}]}
      mutate:
        patchStrategicMerge:
          spec:
            nodeSelector: {pool: system}
            tolerations: [{key: components.gke.io/gke-managed-components, operator: Exists}]
`;
  await tryTemptations(page, "config-connector");
  await replaceText(page, "policy.yaml", policy("*"));
  await expect(challengeOf(page)).toContainText("Nothing keeps it off system-1");
  await replaceText(page, "policy.yaml", policy("cnrm-system"));
  await expect(solvedMark(page)).toBeVisible();
});

test("a newcomer starts, solves and moves on by keyboard alone, and progress outlives a reload", async ({ page }) => {
  await page.goto("/learn");
  await tabTo(page, page.getByRole("link", { name: "Start the first lesson" }));
  await page.keyboard.press("Enter");
  await expect(page.getByRole("textbox")).toBeVisible();
  await expect(clusterOf(page)).toContainText("0/4 nodes are available");

  await tabTo(page, clusterOf(page).getByRole("button", { name: /^system-1/ }));
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "The selected node" })).toContainText("CriticalAddonsOnly");
  await tabTo(page, option(page, "Select disk", "SSD"));
  await page.keyboard.press("ArrowRight");
  await expect(clusterOf(page)).toContainText("Insufficient memory");
  for (const key of ["Tab", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  await expect(solvedMark(page)).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "On to the next" }).press("Enter");
  await expect(page).toHaveURL(/\/learn\/requests$/);

  await page.goto("/learn");
  await expect(page.getByText("1 of 18 solved")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: /\(solved\)/ }).press("Enter");
  await expect(page.getByRole("textbox")).toContainText("disk: ssd");
});

test("a puzzle is solved by keyboard alone", async ({ page }) => {
  await open(page, "aks-flux");
  await tabTo(page, page.getByRole("textbox"));
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("common.nodeSelector.pool: system");
  await expect(solvedMark(page)).toBeVisible();
  await expect(page.getByRole("textbox")).toContainText("common.nodeSelector.pool: system");
});

test("controls and YAML stay in step, and bad YAML shows its line and is kept", async ({ page }) => {
  const name = "web.yaml";
  const text = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: web, resources: {requests: {cpu: 600m}}}]}
`;
  await open(page, "requests");
  await option(page, "Request cpu", "100m").check();
  await expect(page.getByRole("textbox")).toContainText("cpu: 100m");
  await expect(challengeOf(page)).toContainText("It needs 400m cpu");

  await replaceText(page, name, text);
  await expect(option(page, "Request cpu", "600m")).toBeChecked();
  await replaceText(page, name, text.replace("replicas: 4", "replicas: 4: oops"));
  await expect(benchOf(page)).toContainText("web.yaml, line 6.");
  await expect(page.getByRole("textbox")).toContainText("replicas: 4: oops");
  await expect(clusterOf(page)).toContainText("3 of 4 running");
  await expect(option(page, "Request cpu", "500m")).toBeDisabled();
  await expectAccessible(page);

  await challengeOf(page).getByText("Solution", { exact: true }).click();
  await page.getByRole("button", { name: "Replace my YAML with it" }).click();
  await expect(solvedMark(page)).toBeVisible();
});

test("a lesson fits a phone, and opens with damaged progress", async ({ page }) => {
  await page.addInitScript(() => localStorage.setItem("podfit.learn", '{"solved":7,"drafts":null}'));
  await page.setViewportSize({ width: 375, height: 700 });
  await open(page, "config-connector");
  expect(await page.getByRole("main").evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
  await expectAccessible(page);
});
