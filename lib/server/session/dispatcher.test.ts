import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Interrupted } from "@/lib/base/interruption";
import { DemoSource } from "@/lib/sources/demo-source";
import { runReplica } from "../replica/engine";
import { ReplicaFeed } from "../replica/feed";
import { answerQuestion } from "./calls";
import { Dispatcher } from "./dispatcher";
import { Revisions } from "./revisions";
import { Session } from "./session";

const REPORT = { call: "api", name: "report", params: {} };
const WHAT_IF = { call: "api", name: "whatif", params: { change: ["remove-pool:general"] } };
const wanted = new AbortController().signal;

async function demo() {
  const session = new Session(new DemoSource());
  await session.load();
  return session;
}

/** Each look at the clock finds it this much later. */
function tick(milliseconds) {
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => (now += milliseconds));
}

const undisturbed = await Promise.all(
  [REPORT, WHAT_IF].map(async (question) => answerQuestion(await demo(), question)),
);

const second = { isRunning: true, ask: vi.fn(async () => "from the second engine"), stop() {} };
beforeEach(() => void second.ask.mockClear());
afterEach(() => vi.restoreAllMocks());

it("answers a quick question beside the watches", async () => {
  const dispatcher = new Dispatcher(await demo(), second);
  const quick = { ...REPORT, params: { fixes: false } };
  tick(0);
  expect(JSON.parse(await dispatcher.answer(quick, "report", wanted)).pods.length).toBeGreaterThan(0);
  expect(second.ask).not.toHaveBeenCalled();
});

it.each([10, 1])("moves a slow question, and leaves no trace of the attempt (%s ms a step)", async (step) => {
  const session = await demo();
  const before = session.cluster.revision;
  const dispatcher = new Dispatcher(session, second);
  for (const question of [REPORT, WHAT_IF]) {
    tick(step);
    expect(await dispatcher.answer(question, question.name, wanted)).toBe("from the second engine");
  }
  vi.restoreAllMocks();
  expect(session.cluster.revision).toBe(before);
  expect([await answerQuestion(session, REPORT), await answerQuestion(session, WHAT_IF)]).toEqual(undisturbed);
});

it.each([false, true])("waits longer for a first answer only to spare a copy (there is one: %s)", async (isRunning) => {
  const session = await demo();
  const dispatcher = new Dispatcher(session, { ...second, isRunning });
  const fixes = { call: "query", name: "fixes", params: { row: "Deployment/ml/embedder" } };
  const askTaking = (milliseconds) => {
    vi.spyOn(performance, "now").mockReturnValueOnce(0).mockReturnValue(milliseconds);
    return dispatcher.answer(fixes, "fixes", wanted);
  };
  expect(await askTaking(500)).toContain(isRunning ? "from the second engine" : "kubectl");
  // Asked again at every change, it would hold the watches up every time.
  session.cluster.remove({ kind: "Node", name: session.cluster.nodes[0].name });
  expect(await askTaking(500)).toBe("from the second engine");
});

it("drops a question only when the last who asked it has left", async () => {
  const revisions = new Revisions(() => {});
  const [one, other] = [new AbortController(), new AbortController()];
  const answer = vi.fn(() => new Promise(() => {}));
  for (const { signal } of [one, other]) revisions.share("report", answer, { signal });
  const [shared] = answer.mock.calls[0];
  one.abort();
  expect(shared.aborted).toBe(false);
  other.abort();
  await expect(new Dispatcher(await demo(), second).answer(REPORT, "report", shared)).rejects.toThrow(Interrupted);
  expect(second.ask).not.toHaveBeenCalled();
});

it("gets the same answers from the copy, also after a change, and stops it when abandoned", async () => {
  const session = await demo();
  const { port1, port2 } = new MessageChannel();
  runReplica(port2, {});
  const feed = new ReplicaFeed(session, (message) => port1.postMessage(message));
  const ask = (question, isAbandoned = 0) =>
    new Promise((resolve) => {
      port1.on("message", function reply(message) {
        if (message.type === "fetch") feed.sendAfterChanges({ type: "fetched", id: message.id, isNew: false });
        else resolve(port1.off("message", reply) && message);
      });
      feed.sendAfterChanges({ type: "ask", id: 1, question, abandoned: Int32Array.of(isAbandoned) });
    });
  expect((await ask(REPORT)).body).toBe(await answerQuestion(session, REPORT));
  session.cluster.remove({ kind: "Node", name: session.cluster.nodes[0].name });
  expect((await ask(WHAT_IF)).body).toBe(await answerQuestion(session, WHAT_IF));
  expect((await ask(WHAT_IF, 1)).type).toBe("failure");
  port1.close();
});
