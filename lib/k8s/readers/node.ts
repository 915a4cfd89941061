import { boundedCache } from "@/lib/base/bounded-cache";
import { TAINT_EFFECTS } from "../taint-text";
import type { Namespace, Node, NodeImage, Taint } from "../types/node";
import { body, conditionsOfType, note, resourceList } from "./meta";
import {
  converted,
  flag,
  integer,
  lenient,
  listOf,
  type Optional,
  oneOf,
  orElse,
  required,
  requiredText,
  shape,
  text,
  texts,
  unlessEmpty,
} from "./readers";

export const taints = listOf(
  shape<Taint>({ key: requiredText, value: text, effect: required(oneOf(...TAINT_EFFECTS)) }),
);

const image = shape<NodeImage>({ names: orElse(texts, []), sizeBytes: orElse(integer, 0) });
const imageOfJson = boundedCache((json: string): NodeImage => JSON.parse(json));

/** Most nodes hold the same images, so one copy of each serves them all. */
const sharedImage: Optional<NodeImage> = (raw) => {
  const kept = image(raw);
  return kept && imageOfJson(JSON.stringify(kept));
};

export const node = body<Node>({
  spec: shape({ unschedulable: flag, taints, providerID: note }),
  status: converted(
    (raw) => ({ ...raw, allocatable: raw.allocatable ?? raw.capacity }),
    shape({
      allocatable: resourceList,
      capacity: lenient(resourceList),
      conditions: conditionsOfType("Ready", "MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable"),
      declaredFeatures: unlessEmpty(texts),
      images: lenient(unlessEmpty(listOf(sharedImage))),
      nodeInfo: lenient(shape({ kubeletVersion: note, operatingSystem: note, architecture: note })),
    }),
  ),
});

export const namespace = body<Namespace>({ status: lenient(shape({ phase: note })) });
