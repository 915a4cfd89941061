import { substitutesOn } from "@/lib/diagnose/substitutes";
import { amountOf, formatAmount } from "@/lib/k8s/quantity";
import type { ResourceList } from "@/lib/k8s/types/meta";
import type { Container } from "@/lib/k8s/types/pod";
import { mapContainers, withSpec } from "../../plan/spec-edits";
import { COST } from "../costs";
import type { Remedy, WorkloadEdit } from "../remedy";

const HUGE_PAGES = "hugepages-";
const MOST_SUBSTITUTES = 2;

/** Huge pages are asked for in bytes, which must make whole pages of the new size. */
function converted(quantity: string, to: string): string {
  if (!to.startsWith(HUGE_PAGES)) return quantity;
  const page = amountOf(to, to.slice(HUGE_PAGES.length));
  return formatAmount(to, Math.ceil(amountOf(to, quantity) / page) * page);
}

function renamed(container: Container, from: string, to: string): Container {
  const rename = (list: ResourceList | undefined): ResourceList | undefined => {
    const { [from]: quantity, ...others } = list ?? {};
    return quantity === undefined ? list : { ...others, [to]: converted(quantity, to) };
  };
  const { resources } = container;
  if (!resources) return container;
  return {
    ...container,
    resources: { ...resources, requests: rename(resources.requests), limits: rename(resources.limits) },
  };
}

function caveatOf(to: string): Pick<WorkloadEdit, "weakens" | "alsoNeeds"> {
  if (to.startsWith(HUGE_PAGES))
    return {
      alsoNeeds: `The program, and any volume with medium HugePages, must use pages of ${to.slice(HUGE_PAGES.length)}.`,
    };
  if (to.endsWith(".shared"))
    return { weakens: "The pod shares its device with others, and nothing limits what each of them takes." };
  return { alsoNeeds: `Check that the program can do with what ${to} provides.` };
}

/** Asks for the form of a device or of huge pages that the nodes do advertise. */
export const requestSubstitute: Remedy = (reason, { node, placement }) => {
  if (reason.code !== "insufficient" || reason.allocatable > 0) return [];
  const from = reason.resource;
  return substitutesOn(node, from)
    .slice(0, MOST_SUBSTITUTES)
    .map((to, rank) => ({
      id: `request ${to}`,
      title: `Request ${to} instead of ${from}`,
      cost: COST.substitute + rank / 10,
      after: withSpec(
        placement,
        mapContainers(placement.template.spec, (container) => renamed(container, from, to)),
      ),
      ...caveatOf(to),
    }));
};
