"use client";

import { type ReactNode, useMemo } from "react";
import { useQuery } from "@/components/data/use-query";
import { Loading } from "@/components/shell/loading";
import { SourceNotices } from "@/components/shell/source-notices";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Paragraph } from "@/components/ui/prose";
import { Segmented } from "@/components/ui/segmented";
import { Outcome } from "@/components/whatif/outcome";
import { setChanges, useChanges } from "@/components/whatif/use-changes";
import { WhatIfBar } from "@/components/whatif/what-if-bar";
import { resourceLabel } from "@/lib/features/map/amounts";
import { arranged, withFix, withMoves } from "@/lib/features/map/overlays";
import type { ClusterMap } from "@/lib/features/map/view";
import { changeMap, type MapAddress, useMapAddress } from "./address";
import { CapacitySummary } from "./capacity-summary";
import styles from "./map-page.module.css";
import { NodePanel } from "./node-panel";
import { NodeTable } from "./node-table";
import { Picture } from "./picture";
import { WorkloadPicker } from "./workload-list";
import { WorkloadSummary } from "./workload-summary";

const FORMS = [
  { value: "", label: "Map" },
  { value: "table", label: "Table" },
];

function Controls({ map, address }: { map?: ClusterMap; address: MapAddress }): ReactNode {
  const { resource = "", by = "", pool } = address;
  const resources = (map?.resources ?? []).map((value) => ({
    value,
    label: `Only ${value.includes("/") ? value : resourceLabel(value)}`,
  }));
  const keys = (map?.chosen?.spreadKeys ?? []).map((value) => ({ value, label: `By ${value}` }));
  return (
    <div className={styles.controls}>
      {pool && (
        <Button icon="arrow-left" onClick={() => changeMap({ pool: undefined, zoom: undefined })}>
          All pools
        </Button>
      )}
      <WorkloadPicker />
      <Select
        label="Resource"
        hideLabel
        options={[{ value: "", label: "All resources" }, ...resources]}
        value={resource}
        onChange={(resource) => changeMap({ resource })}
      />
      {keys.length > 0 && (
        <Select
          label="Columns"
          hideLabel
          options={[{ value: "", label: "By zone" }, ...keys]}
          value={by}
          onChange={(by) => changeMap({ by })}
        />
      )}
      <Segmented label="Form" options={FORMS} value={address.as ?? ""} onChange={(as) => changeMap({ as })} />
    </div>
  );
}

function NoMap({ error, isLoading }: { error?: string; isLoading: boolean }): ReactNode {
  if (isLoading) return <Loading title="Drawing the map" />;
  if (!error) return <EmptyState icon="void" title="There are no nodes to draw" />;
  return (
    <EmptyState icon="warning" tone="bad" title="The map cannot be drawn">
      <Paragraph role="alert" text={error} />
    </EmptyState>
  );
}

export function MapPage(): ReactNode {
  const address = useMapAddress();
  const { row, by, pool } = address;
  const changes = useChanges();
  const { data: judged, error, loading } = useQuery("map", { row, by });
  const moves = useQuery("mapMoves", changes.length > 0 ? { whatIf: [], changes, row, by } : undefined);
  // The search for fixes takes longest, so the map goes first.
  const search = useQuery("mapFixes", row && judged?.chosen && !loading ? { row } : undefined);
  const fixes = search.error ? [] : search.data?.row === row ? search.data?.fixes : undefined;
  const fix = fixes?.[Number(address.fix) - 1];

  const map = useMemo(() => {
    const moved = judged && moves.data ? withMoves(judged, moves.data) : judged;
    return moved && arranged(fix ? withFix(moved, fix) : moved, pool);
  }, [judged, moves.data, fix, pool]);

  const suppose = (change: string): void => setChanges(changes.includes(change) ? changes : [...changes, change]);
  const band = map?.bands.find(({ tiles }) => tiles.some(({ name }) => name === address.node));
  const tile = band?.tiles.find(({ name }) => name === address.node);
  const chosen = judged?.chosen;
  return (
    <div className={styles.page} data-simulated={changes.length > 0} aria-busy={loading || moves.loading}>
      <aside className={styles.side} aria-label="What the map shows">
        <div className={styles.notices}>
          <SourceNotices />
          {map && error && (
            <Notice tone="bad" role="alert" title="This is the last answer that podfit could give." text={error} />
          )}
          {map?.lacksPods && (
            <Notice tone="unknown">Not all pods could be read, so nodes may be fuller than they look.</Notice>
          )}
          {map && row && !chosen && !loading && <Notice>There is no workload {row} in this cluster.</Notice>}
        </div>
        {map && band && tile && <NodePanel map={map} band={band} tile={tile} address={address} onSuppose={suppose} />}
        <div className={styles.summary} data-covered={tile !== undefined}>
          {chosen && <WorkloadSummary map={judged} chosen={chosen} fixes={fixes} fix={fix && Number(address.fix)} />}
          {changes.length > 0
            ? map && <Outcome changes={changes} />
            : judged && !chosen && <CapacitySummary map={judged} />}
        </div>
      </aside>
      <div className={styles.main}>
        <div className={styles.top}>
          <Controls map={map} address={address} />
          <WhatIfBar withOutcome={false} />
        </div>
        {!map || map.bands.length === 0 ? (
          <NoMap error={error} isLoading={loading} />
        ) : address.as === "table" ? (
          <NodeTable map={map} />
        ) : (
          <Picture map={map} address={address} onLoseZone={by ? undefined : (zone) => suppose(`lose-zone:${zone}`)} />
        )}
      </div>
    </div>
  );
}
