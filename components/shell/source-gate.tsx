"use client";

import { Fragment, type ReactNode } from "react";
import { useStatus } from "@/components/data/use-status";
import { hasData } from "@/lib/server/session/status";
import { Loading } from "./loading";
import { Welcome } from "./welcome";

interface GateProps {
  /** For screen readers, on a page that shows no heading of its own. */
  heading?: string;
  children: ReactNode;
}

/** Shows its children once a cluster has loaded, and remounts them for each source. */
export function SourceGate({ heading, children }: GateProps): ReactNode {
  const status = useStatus();
  if (status?.state === "failed") return <Welcome status={status} />;
  const isLoaded = status && hasData(status);
  return (
    <>
      {(heading || !isLoaded) && <h1 className="visually-hidden">{heading ?? "Loading"}</h1>}
      {isLoaded ? (
        <Fragment key={status.sourceId}>{children}</Fragment>
      ) : (
        <Loading title={status?.name ? `Reading ${status.name}` : "Starting"} progress={status?.progress} />
      )}
    </>
  );
}
