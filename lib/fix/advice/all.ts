import type { Cause } from "@/lib/diagnose/cause";
import { poolsWithoutNodes } from "@/lib/simulate/scale-up/scalable-pools";
import { moreNodes } from "./add-nodes";
import { type AdviceContext, type Adviser, firstAdvice, type Ranked } from "./adviser";
import { mendOtherWorkload } from "./agents";
import { allowCreation } from "./creation";
import { mendDeviceClaim } from "./device-claims";
import { mendDeviceSupply } from "./device-supply";
import { fewerReplicas } from "./fewer-replicas";
import { remakeClaim, reuseVolume } from "./lost-claims";
import { makeRoom } from "./make-room";
import { manualTasks } from "./manual-tasks";
import { restoreMissingPool } from "./missing-pool";
import { changeNodes } from "./nodes";
import { askOtherController } from "./other-controllers";
import { createOwnPriority } from "./own-priority";
import { startPods } from "./pods";
import { enterEmptyPool, growPool } from "./scale-up";
import { leaveLostVolume, mendClaim } from "./storage";

const ADVISERS: Adviser[] = [
  askOtherController,
  mendOtherWorkload,
  changeNodes,
  makeRoom,
  fewerReplicas,
  createOwnPriority,
  growPool,
  restoreMissingPool,
  mendClaim,
  remakeClaim,
  reuseVolume,
  mendDeviceClaim,
  mendDeviceSupply,
  allowCreation,
  leaveLostVolume,
  startPods,
];

/** Fixes other than an edit of the workload for the nodes that exist. `asked` is the pool that the user chose. */
export function adviceFor(causes: Cause[], context: AdviceContext, asked: string | undefined): Ranked[] {
  const { cluster, target } = context;
  // Nobody adds nodes by hand to a pool that adds its own.
  const grows = causes.some((cause) => "scaleUp" in cause && cause.pool.name === context.pool?.name);
  const isElsewhere = asked !== undefined && asked !== context.pool?.name;
  const adviceOf = (adviser: Adviser): Ranked[] => firstAdvice(causes, (cause) => adviser(cause, context));
  const advice = [...ADVISERS, ...(grows || isElsewhere ? [] : [moreNodes])].flatMap(adviceOf);
  const emptyPools = poolsWithoutNodes(cluster).filter(({ name }) => (asked ?? name) === name);
  const canMove = target.ref.kind !== "DaemonSet" && !target.subject.pod.spec.nodeName;
  return [
    ...(advice.length > 0 ? advice : adviceOf(manualTasks)),
    ...(canMove ? emptyPools.flatMap((pool) => enterEmptyPool(pool, context, asked !== undefined)) : []),
  ].filter(({ plans }) => asked === undefined || plans.every(({ pool = asked }) => pool === asked));
}
