import { Fragment, type ReactNode } from "react";
import type { FillName } from "@/components/charts/fills";
import { Legend } from "@/components/charts/legend";
import { Meter } from "@/components/charts/meter";
import { Icon } from "@/components/ui/icon";
import { Stack } from "@/components/ui/layout";
import { Code, Prose } from "@/components/ui/prose";
import ruled from "@/components/ui/ruled-list.module.css";
import type { QueuedOwner, QueueView, QuotaView } from "@/lib/features/queue/view";
import { amount } from "@/lib/k8s/words";
import styles from "./queue.module.css";

/** Gives the way to open an owner's row, if it has one. */
type Opener = (row: string) => (() => void) | undefined;

function OwnerName({ owner, opener }: { owner: QueuedOwner; opener?: Opener }): ReactNode {
  const open = opener?.(owner.row);
  return open ? (
    <button type="button" className={styles.link} onClick={open}>
      {owner.name}
    </button>
  ) : (
    owner.name
  );
}

function partsOf(quota: QuotaView, hasQuota: boolean): { value: number; fill: FillName; word: string }[] {
  const { nominal, used, available, asked } = quota;
  const others = hasQuota ? used - asked : used;
  const granted = hasQuota ? asked : Math.min(asked, available);
  const parts = [
    { value: Math.min(others, nominal), fill: "used", word: "in use" },
    { value: others - nominal, fill: "borrowed", word: "borrowed" },
    { value: granted, fill: "chosen", word: hasQuota ? "held by it" : "free for it" },
    { value: asked - granted, fill: "short", word: "short" },
    { value: hasQuota ? available : available - asked, fill: "free", word: "left over" },
  ] as const;
  return parts.filter(({ value }) => value > 0);
}

function Quota({ quota, hasQuota, opener }: { quota: QuotaView; hasQuota: boolean; opener?: Opener }): ReactNode {
  const { flavor, resource, nominal, most, asked, holders } = quota;
  const text = (value: number): string => amount(resource, value);
  const parts = partsOf(quota, hasQuota);
  return (
    <div className={styles.quota}>
      <p>
        It {hasQuota ? "holds" : "asks for"} <strong>{text(asked)}</strong> <Code>{resource}</Code> of flavor{" "}
        <Code>{flavor}</Code>. The quota is <strong>{text(nominal)}</strong>
        {most > nominal && `, or ${text(most)} with borrowing`}.
      </p>
      <Meter parts={parts} total={nominal} />
      <Legend
        label={`Quota of ${resource} in ${flavor}`}
        entries={parts.map(({ value, fill, word }) => ({ fill, label: `${text(value)} ${word}` }))}
      />
      {holders.items.length > 0 && (
        <p className={styles.aside}>
          Held by{" "}
          {holders.items.map((holder, index) => (
            <Fragment key={`${holder.row} ${holder.clusterQueue}`}>
              {index > 0 && ", "}
              <OwnerName owner={holder} opener={opener} /> ({text(holder.amount)}
              {holder.clusterQueue && `, in queue ${holder.clusterQueue}`})
            </Fragment>
          ))}
          {holders.more > 0 && ` and ${holders.more} more`}.
        </p>
      )}
    </div>
  );
}

function Line({ queue: { line, waiting, isStrict }, opener }: QueuePictureProps): ReactNode {
  if (waiting === 0) return null;
  return (
    <div className={styles.quota}>
      <p className={styles.aside}>
        {waiting} waiting.{" "}
        {waiting > 1 && (isStrict ? "Only the first may be admitted." : "One that fits may pass those that do not.")}
      </p>
      <ol className={`${ruled.list} ${styles.line}`} aria-label="Who waits">
        {line.map((waiter) => (
          <li key={waiter.place} value={waiter.place} aria-current={waiter.isThis || undefined}>
            <span className={styles.place}>{waiter.place}</span>
            <span className={ruled.name}>
              <OwnerName owner={waiter} opener={waiter.isThis ? undefined : opener} />
              {waiter.isThis && " (this one)"}
            </span>
            <Prose text={waiter.asks} />
          </li>
        ))}
      </ol>
    </div>
  );
}

interface QueuePictureProps {
  queue: QueueView;
  opener?: Opener;
}

/** The way to a ClusterQueue, its quota, and who waits for it. */
export function QueuePicture({ queue, opener }: QueuePictureProps): ReactNode {
  const { localQueue, clusterQueue, cohorts, quotas, hasQuota } = queue;
  const stops = [
    ...(localQueue ? [["LocalQueue", localQueue]] : []),
    ["ClusterQueue", clusterQueue],
    ...cohorts.map((cohort) => ["Cohort", cohort]),
  ];
  return (
    <Stack>
      <p className={styles.route}>
        {stops.map(([kind, name], index) => (
          <span key={`${kind} ${name}`}>
            {index > 0 && <Icon name="arrow-right" />} {kind} <Code>{name}</Code>
          </span>
        ))}
      </p>
      {quotas.items.map((quota) => (
        <Quota key={`${quota.flavor} ${quota.resource}`} quota={quota} hasQuota={hasQuota} opener={opener} />
      ))}
      {quotas.more > 0 && <p className={styles.aside}>{quotas.more} more quotas are not drawn.</p>}
      <Line queue={queue} opener={opener} />
    </Stack>
  );
}
