import type { ReactNode } from "react";
import { Swatch } from "@/components/charts/legend";
import { FIT_LOOKS } from "@/components/ui/fit-badge";
import { Icon } from "@/components/ui/icon";
import type { NodePicture, PodMark } from "@/lib/features/learn/picture";
import styles from "./node-card.module.css";

type Chip = Pick<PodMark, "app" | "priority"> & { role: PodMark["role"] | "waiting" };

export function PodChip({ pod: { app, role, priority } }: { pod: Chip }): ReactNode {
  return (
    <span className={styles.pod} data-role={role}>
      {(role === "old" || role === "evicted") && `${role} `}
      {app}
      {priority !== undefined && ` · ${priority}`}{" "}
    </span>
  );
}

/** Wraps a label or a taint only at `=`, `:` and `/`. */
function Breakable({ text }: { text: string }): ReactNode {
  return (
    <span className={styles.joints}>
      {text.match(/[=:]?[^=:/]+\/?/g)?.map((part) => (
        <span key={part}>{part}</span>
      ))}{" "}
    </span>
  );
}

function Room({ node: { pods, room, usage } }: { node: NodePicture }): ReactNode {
  return (
    <span className={styles.room}>
      <span className={styles.bar}>
        {pods.map(
          ({ id, role, share }) =>
            role !== "evicted" && <i key={id} data-role={role} style={{ width: `${100 * share}%` }} />,
        )}
      </span>
      {room}{" "}
      {usage && (
        <>
          <span className={styles.bar}>
            <i data-role="usage" style={{ width: `${100 * usage.share}%` }} />
          </span>
          {usage.text}
        </>
      )}
    </span>
  );
}

interface NodeCardProps {
  node: NodePicture;
  isSelected: boolean;
  onSelect(): void;
}

export function NodeCard({ node, isSelected, onSelect }: NodeCardProps): ReactNode {
  const { name, state, blockers, labels, taints, devices, pods } = node;
  const { tone, icon } = FIT_LOOKS[state === "hosts" ? "fits" : state];
  return (
    <button type="button" className={styles.node} aria-pressed={isSelected} onClick={onSelect}>
      <span className={styles.head}>
        <strong>{name}</strong>{" "}
        <span data-tone={tone}>
          <Icon name={icon} /> {blockers.join(", ") || (state === "hosts" ? "runs here" : "would take it")}
        </span>
      </span>
      {labels.map((label) => (
        <span key={label} className={styles.fact}>
          <Breakable text={label} />
        </span>
      ))}
      {taints.map(({ text, isTolerated }) => (
        <span key={text} className={styles.fact} data-tone={isTolerated ? "good" : "bad"}>
          <Icon name={isTolerated ? "check" : "lock"} />
          <span className="visually-hidden">{isTolerated ? "tolerated taint" : "taint"} </span>
          <Breakable text={text} />
        </span>
      ))}
      {devices.map((device) => (
        <span key={device.name} className={styles.fact}>
          <Swatch fill={device.isTaken ? "chosen" : "free"} /> {device.text}, {device.isTaken ? "taken" : "idle"}{" "}
        </span>
      ))}
      <span className={styles.pods}>
        {pods.map((pod) => (
          <PodChip key={`${pod.role} ${pod.id}`} pod={pod} />
        ))}
      </span>
      <Room node={node} />
    </button>
  );
}
