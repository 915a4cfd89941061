import * as z from "zod";
import type { Backends } from "./backends";
import { RequestError } from "./session/request-error";
import { contextAddress, DEMO, HOME } from "./source-address";

/** All that a browser can name: never a path, and never a host. */
const sourceChoice = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("home") }),
  z.strictObject({ type: z.literal("demo") }),
  z.strictObject({ type: z.literal("context"), name: z.string() }),
]);

export async function openChoice(backends: Backends, input: unknown): Promise<string> {
  const { data: choice } = sourceChoice.safeParse(input);
  if (!choice) throw new RequestError(400, 'Choose {"type":"home"}, {"type":"demo"} or {"type":"context","name":"…"}.');
  const address = choice.type === "context" ? contextAddress(choice.name) : { home: HOME, demo: DEMO }[choice.type];
  const backend = await backends.at(address);
  // A cluster may take long, or come back later, and its status tells which.
  if (choice.type === "demo") await backend.settled();
  return address;
}
