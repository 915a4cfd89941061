import { type ReactNode, useState } from "react";
import { ReasonList } from "@/components/panel/reason-list";
import { QueuePicture } from "@/components/queue/queue-picture";
import { Badge } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code-block";
import { Icon, type IconName } from "@/components/ui/icon";
import { Muted } from "@/components/ui/layout";
import { Code, Paragraph } from "@/components/ui/prose";
import { Segmented } from "@/components/ui/segmented";
import type { Tone } from "@/components/ui/tone";
import type { NodePicture, Picture } from "@/lib/features/learn/picture";
import styles from "./cluster-view.module.css";
import { NodeCard, PodChip } from "./node-card";

const LOOKS: Record<Picture["state"], { tone: Tone; icon: IconName }> = {
  running: { tone: "good", icon: "check-circle" },
  pending: { tone: "bad", icon: "clock" },
  held: { tone: "warn", icon: "pause" },
  refused: { tone: "bad", icon: "ban" },
  empty: { tone: "neutral", icon: "void" },
};

const SHORT_OF_THE_GOAL = { tone: "warn", icon: "stray" } as const;
const MOST_WAITING = 6;

function Verdict({
  picture,
  isSolved,
  isStale,
}: { picture: Picture } & Pick<ClusterViewProps, "isSolved" | "isStale">): ReactNode {
  const { name, state, headline, waiting, note } = picture;
  const isShort = state === "running" && !isSolved;
  const { tone, icon } = isShort ? SHORT_OF_THE_GOAL : LOOKS[state];
  const queue = Array.from({ length: Math.min(waiting, MOST_WAITING) }, (_, place) => `place ${place}`);
  return (
    <div className={styles.verdict} data-tone={tone}>
      <h2 aria-live="polite">
        <Icon name={icon} /> {headline}
        {isShort && ", but not solved yet"}
      </h2>
      <span className={styles.queue} aria-hidden="true">
        {queue.map((place) => (
          <PodChip key={place} pod={{ app: name, role: "waiting" }} />
        ))}
      </span>
      {note && <Paragraph text={note} />}
      {isStale && <Badge icon="pause">As of your last valid YAML</Badge>}
    </div>
  );
}

function NodeAnswer({ node: { name, state, reasons } }: { node: NodePicture }): ReactNode {
  const isOpen = reasons.items.length === 0;
  return (
    <section className={styles.answer} aria-label="The selected node">
      <h3>
        {isOpen ? "" : "Why "}
        <Code>{name}</Code> {isOpen ? "passes every check" : "refuses"}
      </h3>
      {state === "fits" && <Muted>Another node scored higher this time. The next pod could land here.</Muted>}
      {state === "hosts" && <Muted>Of the nodes that passed, it scored best. Select another to hear its answer.</Muted>}
      <ReasonList reasons={reasons} total={1} />
    </section>
  );
}

/** The refusing node that comes closest to taking the pod. */
function mostInformative(nodes: NodePicture[]): NodePicture | undefined {
  const distance = ({ blockers }: NodePicture): number =>
    blockers.length === 0 ? Number.MAX_SAFE_INTEGER : blockers.length + Number(blockers.includes("selector")) / 2;
  return nodes.toSorted((a, b) => distance(a) - distance(b))[0];
}

interface ClusterViewProps {
  pictures: Picture[];
  isSolved: boolean;
  isStale: boolean;
  /** For pods that the learner reaches only through their owners. */
  showsPlacement: boolean;
}

export function ClusterView({ pictures, isSolved, isStale, showsPlacement }: ClusterViewProps): ReactNode {
  const [workload, setWorkload] = useState<string>();
  const [nodeName, setNodeName] = useState<string>();
  const picture =
    pictures.find(({ name }) => name === workload) ?? pictures.find(({ state }) => state !== "running") ?? pictures[0];
  const nodes = picture?.groups.flatMap((group) => group.nodes) ?? [];
  const selected = nodes.find(({ name }) => name === nodeName) ?? mostInformative(nodes);
  if (!picture) return <Muted>These files make no pods.</Muted>;

  return (
    <section className={styles.view} aria-label="The cluster">
      {pictures.length > 1 && (
        <Segmented
          label="Workload"
          options={pictures.map(({ name }) => ({ value: name, label: name }))}
          value={picture.name}
          onChange={setWorkload}
        />
      )}
      <Verdict picture={picture} isSolved={isSolved} isStale={isStale} />
      {picture.queue && <QueuePicture queue={picture.queue} />}
      <div className={styles.groups}>
        {picture.groups.map(({ title, disks, nodes: members }) => (
          <div key={title} className={styles.group} data-size={members.length}>
            <h3>
              {title}
              {disks.map((disk) => (
                <Badge key={disk} tone="info" icon="pin">
                  disk {disk}
                </Badge>
              ))}
            </h3>
            <div className={styles.nodes}>
              {members.map((node) => (
                <NodeCard
                  key={node.name}
                  node={node}
                  isSelected={node === selected}
                  onSelect={() => setNodeName(node.name)}
                />
              ))}
            </div>
          </div>
        ))}
      </div>
      {picture.message && (
        <figure className={styles.message}>
          <figcaption>The scheduler says</figcaption>
          <samp>{picture.message}</samp>
        </figure>
      )}
      {showsPlacement && (
        <CodeBlock
          title={`What reaches the pods of ${picture.name}`}
          language="yaml"
          code={picture.placement}
          copy={false}
        />
      )}
      {selected && (picture.state !== "held" || selected.blockers.length > 0) && <NodeAnswer node={selected} />}
    </section>
  );
}
