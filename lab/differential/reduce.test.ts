import { expect, test } from "vitest";
import { generateCluster } from "./generate/cluster";
import { isSubject } from "./generate/pods";
import { reduceCase } from "./reduce";

test("a case shrinks to the objects and fields that its failure needs", async () => {
  const cluster = generateCluster(7, "1.29.4");
  const resident = cluster.find(({ metadata }) => metadata.name === "resident-3");
  const fails = async (objects) => objects.includes(resident) && "tolerations" in objects.at(-1).spec;

  const reduced = await reduceCase(
    cluster.find(isSubject),
    cluster.filter((object) => !isSubject(object)),
    fails,
  );

  const names = reduced.filter(({ kind }) => kind !== "Namespace").map(({ metadata }) => metadata.name);
  expect(names).toEqual([resident.spec.nodeName, "resident-3", "subject-0"]);
  expect(Object.keys(reduced.at(-1).spec)).toEqual(["containers", "tolerations"]);
});
