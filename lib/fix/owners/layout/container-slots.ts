import { isSameJson, type JsonObject, type Path } from "@/lib/base/json-tree";
import { amountOf } from "@/lib/k8s/quantity";
import type { Container } from "@/lib/k8s/types/pod";
import type { FieldEdit } from "../../plan/fields";
import type { ChangedField, Placement } from "../../plan/placement";
import type { Layout, Slot } from "./layout";

const SIDECAR = /proxy|sidecar|reloader|exporter/;
const NAMING_LABELS = ["app.kubernetes.io/component", "app.kubernetes.io/name", "component", "app"];
const MEBIBYTE = 2 ** 20;

/** Pods often start with a helper, so a container that is named as the pod's labels name the pod comes first. */
function mainContainer({ template: { metadata, spec } }: Placement): Container | undefined {
  const names = NAMING_LABELS.map((key) => metadata?.labels?.[key]);
  const named = names.flatMap((name) => spec.containers.filter((each) => each.name === name));
  return named[0] ?? spec.containers.find(({ name }) => !SIDECAR.test(name)) ?? spec.containers[0];
}

function fitsPattern(pattern: string, name: string): boolean {
  const [start = "", end] = pattern.split("*");
  return end === undefined ? name === start : name.startsWith(start) && name.endsWith(end);
}

/** Where an owner holds a field of one container. A lone `resources` field belongs to the main container. */
export function containerSlot(
  layout: Layout,
  { name, item }: Pick<ChangedField, "name" | "item">,
  placement: Placement,
): Slot | undefined {
  if (!item || name !== "resources") return undefined;
  if (layout.containers) return layout.containers.find((each) => fitsPattern(each.name, item.name));
  return item.list === "containers" && item.name === mainContainer(placement)?.name
    ? layout.slots.resources
    : undefined;
}

function inFlinkNotation(resources: unknown): JsonObject {
  const { cpu, memory } = (resources as Container["resources"])?.requests ?? {};
  return {
    ...(cpu !== undefined && { cpu: amountOf("cpu", cpu) / 1000 }),
    ...(memory !== undefined && { memory: `${Math.floor(amountOf("memory", memory) / MEBIBYTE)}m` }),
  };
}

/** Flink derives both requests and limits from a number of cores and a size in which `m` means mebibytes. */
export function flinkEdits(
  path: Path,
  { field, before, after }: { field: Path; before: unknown; after: unknown },
): FieldEdit[] | undefined {
  const [was, value] = [inFlinkNotation(before), inFlinkNotation(after)];
  return isSameJson(was, value) ? undefined : [{ path, value, feeds: { field, was, gives: after } }];
}
