import type { ReactNode } from "react";
import type { Status } from "@/components/data/status-feed";
import { Button, ButtonLink } from "@/components/ui/button";
import { Icon, type IconName } from "@/components/ui/icon";
import { Page } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Code, Prose } from "@/components/ui/prose";
import { useSources } from "./use-sources";
import styles from "./welcome.module.css";

interface WayProps {
  icon: IconName;
  title: string;
  action: ReactNode;
  children: ReactNode;
}

function Way({ icon, title, action, children }: WayProps): ReactNode {
  return (
    <li>
      <Icon name={icon} />
      <div>
        <h3>{title}</h3>
        <p>{children}</p>
      </div>
      {action}
    </li>
  );
}

/** There is no cluster to show: why, and what works without one. */
export function Welcome({ status }: { status: Status }): ReactNode {
  const sources = useSources();
  const { connected, problem = "", name, contexts, switched, homeName } = status;
  const failed = switched || contexts.length > 0 || status.type !== "live";
  const goHome = switched && (
    <Button size="sm" onClick={sources.home}>
      Show {homeName} instead
    </Button>
  );

  if (!connected) {
    return (
      <Page title="podfit has stopped">
        <Notice tone="bad" role="alert">
          {problem}
        </Notice>
      </Page>
    );
  }
  return (
    <Page
      title={failed ? `Could not read ${name || "the cluster"}` : "Why won't my pod run there?"}
      lead={!failed && "podfit shows where each pod can run, what is in its way, and a fix that it has checked."}
    >
      <Notice tone={failed ? "bad" : "neutral"} role={failed ? "alert" : undefined} actions={goHome}>
        <Prose text={problem} />
        {contexts.length > 1 && " Your other contexts are in the menu at the top."}
      </Notice>
      <h2 className="visually-hidden">Without a cluster</h2>
      <ul className={styles.ways}>
        <Way
          icon="flask"
          title="Look around a demo cluster"
          action={
            <Button variant={failed ? "secondary" : "primary"} onClick={sources.demo}>
              Open the demo
            </Button>
          }
        >
          Made-up pools and stuck pods, checked by the same engine.
        </Way>
        <Way
          icon="file"
          title="Open a dump or a snapshot"
          action={<Button onClick={() => sources.chooseFiles("open")}>Choose files</Button>}
        >
          Drop or paste the output of <Code>kubectl get nodes,pods -A -o json</Code> anywhere on this page.
        </Way>
        <Way
          icon="search"
          title="Decode a scheduler message"
          action={<ButtonLink href="/decode">Open the decoder</ButtonLink>}
        >
          For when all you have is <Code>0/6 nodes are available: …</Code>
        </Way>
        <Way
          icon="book"
          title="Learn how scheduling works"
          action={<ButtonLink href="/learn">See the lessons</ButtonLink>}
        >
          Short, hands-on lessons on tiny clusters.
        </Way>
      </ul>
    </Page>
  );
}
