import { subjectOf } from "@/lib/model/ownership";
import { reportEntry } from "@/lib/report/report";
import { clusterOf } from "@/lib/sources/cluster-of";
import { bigCluster, MEDIUM } from "./big-cluster";
import { milliseconds } from "./measure";

/** Milliseconds for one more distinct Pending pod: every filter on every node, and its report entry. */
async function podfitPerPod(): Promise<number> {
  const cluster = clusterOf([...bigCluster({ ...MEDIUM, pending: 3 * MEDIUM.pending })]);
  const subjects = cluster.pendingPods().map((pod) => subjectOf(cluster, pod));
  const explain = (some: typeof subjects): void => {
    for (const subject of some) reportEntry(cluster, subject, { fixes: false });
  };
  // No pod is explained twice. The first third warms the compiler and the node sums, as a running server has them.
  explain(subjects.filter((_, index) => index % 3 === 0));
  const timed = subjects.filter((_, index) => index % 3 !== 0);
  return (await milliseconds(() => explain(timed))) / timed.length;
}

console.log(String(await podfitPerPod()));
