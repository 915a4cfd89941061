import { code } from "@/lib/base/prose";
import { isQuantity, thousandths } from "@/lib/k8s/quantity";
import { among, between, distinct, type Field, type Refusals, required } from "./field";
import { dnsName, mustBeText } from "./names";

const STANDARD = /^(cpu|memory|ephemeral-storage|hugepages-.+)$/;
const LONGEST_PORT_NAME = 15;

function amountIn({ value }: Field): bigint | undefined {
  return isQuantity(String(value)) ? thousandths(String(value)) : undefined;
}

function isExtended(resource: string): boolean {
  return resource.includes("/") && !resource.includes("kubernetes.io/");
}

function* resources(field: Field): Refusals {
  for (const each of [...field.at("requests").entries, ...field.at("limits").entries]) {
    const amount = amountIn(each) ?? 0n;
    if (!STANDARD.test(each.key) && !each.key.includes("/")) {
      yield each.refuse(
        "is not a resource. Use `cpu`, `memory`, `ephemeral-storage`, or a full name such as `nvidia.com/gpu`",
      );
    } else if (amount < 0n) yield each.refuse("cannot be negative");
    else if (isExtended(each.key) && amount % 1000n !== 0n) yield each.refuse("must be a whole number");
  }
  for (const request of field.at("requests").entries) {
    const limit = field.at("limits", request.key);
    const [asked, most] = [amountIn(request), amountIn(limit)];
    if (asked === undefined) continue;
    if (isExtended(request.key) || request.key.startsWith("hugepages-")) {
      if (asked !== most)
        yield request.refuse("needs a limit of the same amount, since this resource cannot be overcommitted");
    } else if (most !== undefined && asked > most)
      yield request.refuse(`is ${request.value}, which is above its limit of ${limit.value}`);
  }
}

function* port(field: Field, usesHostNetwork: boolean): Refusals {
  const [containerPort, hostPort] = [field.at("containerPort"), field.at("hostPort")];
  yield* [...required(containerPort), ...between(containerPort, 1, 65_535), ...between(hostPort, 0, 65_535)];
  yield* [...dnsName(field.at("name"), LONGEST_PORT_NAME), ...among(field.at("protocol"), "TCP", "UDP", "SCTP")];
  if (usesHostNetwork && hostPort.number && hostPort.number !== containerPort.number) {
    yield hostPort.refuse("must equal `containerPort` with `hostNetwork: true`");
  }
}

function hostPortOf(field: Field): string {
  const { number } = field.at("hostPort");
  return number ? `${field.at("hostIP").text} ${field.at("protocol").text || "TCP"} ${number}` : "";
}

/** `claimed` names the volumes that a StatefulSet adds from its claim templates. */
export function* containerRefusals(spec: Field, claimed: string[]): Refusals {
  const main = spec.at("containers").items;
  const all = [...main, ...spec.at("initContainers").items];
  const volumes = spec.at("volumes").items.map((volume) => volume.at("name"));
  const mountable = [...volumes.map(({ text }) => text), ...claimed];
  if (main.length === 0) yield spec.at("containers").refuse("needs at least one container");
  for (const container of all) {
    const name = container.at("name");
    yield* [...required(name), ...dnsName(name, 63), ...required(container.at("image"))];
    yield* resources(container.at("resources"));
    for (const each of container.at("ports").items) yield* port(each, spec.at("hostNetwork").value === true);
    for (const variable of container.at("env").items) yield* mustBeText(variable.at("value"));
    for (const word of [...container.at("command").items, ...container.at("args").items]) yield* mustBeText(word);
    for (const volume of container.at("volumeMounts").items.map((mount) => mount.at("name"))) {
      if (!mountable.includes(volume.text))
        yield volume.refuse(`is ${code(volume.text)}, and the pod has no such volume`);
    }
  }
  for (const name of volumes) yield* dnsName(name, 63);
  const textOf = ({ text }: Field): string => text;
  const names = all.map((container) => container.at("name"));
  const ports = main.flatMap((container) => container.at("ports").items);
  yield* distinct(volumes, textOf, "is also the name of an earlier volume");
  yield* distinct(names, textOf, "is also the name of an earlier container");
  yield* distinct(ports, hostPortOf, "uses a host port twice");
}
