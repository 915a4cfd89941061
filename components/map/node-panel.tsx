import type { ReactNode } from "react";
import { NodeLoss } from "@/components/audit/node-loss";
import { Glyph } from "@/components/charts/glyph";
import { Swatch } from "@/components/charts/legend";
import { useQuery } from "@/components/data/use-query";
import { useWindowEvent } from "@/components/shell/use-window-event";
import { Button, IconButton, TextButton } from "@/components/ui/button";
import { Inline, Muted, Section } from "@/components/ui/layout";
import { Prose } from "@/components/ui/prose";
import { Skeleton } from "@/components/ui/skeleton";
import { Table } from "@/components/ui/table";
import { sumBy } from "@/lib/base/collections";
import { counted, listed } from "@/lib/base/english";
import { at, DEVICES, figure, figureOf, isTight, resourceLabel, shareAt } from "@/lib/features/map/amounts";
import type { NodeDetail, NodePod } from "@/lib/features/map/node";
import type { Band, ClusterMap, Tile } from "@/lib/features/map/view";
import { changeMap, chooseWorkload, type MapAddress } from "./address";
import { Card } from "./card";
import { slotsOf } from "./looks";
import { type Plot, PodTreemap } from "./pod-treemap";
import { DEVICE_LOOKS } from "./resource-bar";
import styles from "./side.module.css";

function close(): void {
  changeMap({ node: undefined });
}

/** The chosen resource, or else the node's fullest. Devices are held by claims, and have a list of their own. */
function slotToShare({ resources }: ClusterMap, tile: Tile, chosen: string | undefined): number {
  const rank = (slot: number): number => {
    if (resources[slot] === chosen) return Number.MAX_VALUE;
    // Pods are all alike in slots, so those are worth drawing only when they run out.
    return resources[slot] === "pods" && !isTight(tile, slot) ? -1 : shareAt(tile, slot);
  };
  const slots = [...resources.keys()].filter((slot) => resources[slot] !== DEVICES && at(tile.allocatable, slot) > 0);
  return slots.sort((a, b) => rank(b) - rank(a))[0] ?? 0;
}

interface PodsProps {
  pods: NodePod[];
  tile: Tile;
  resource: string;
  slot: number;
  row?: string;
}

function Pods({ pods, tile, resource, slot, row }: PodsProps): ReactNode {
  const plot = (name: string, amount: number, fill: Plot["fill"]): Plot => ({
    name,
    amount,
    fill,
    figure: figure(resource, amount),
  });
  const held = pods
    .map((pod) => ({
      ...plot(pod.name, pod.requests[resource] ?? 0, `${row}/`.startsWith(`${pod.row}/`) ? "chosen" : "used"),
      row: pod.row,
    }))
    .sort((a, b) => b.amount - a.amount);
  const stranded = at(tile.stranded, slot);
  const free = at(tile.allocatable, slot) - sumBy(held, ({ amount }) => amount) - stranded;
  const title = `${counted(pods.length, "pod")} share ${figureOf(resource, at(tile.allocatable, slot))}`;
  return (
    <Section title={title}>
      <PodTreemap
        plots={[...held, plot("Stranded", stranded, "stranded"), plot("Free", free, "free")]}
        label={`${title}. The table below lists them.`}
      />
      <Table label="Pods on this node">
        <thead>
          <tr>
            <th scope="col">Pod</th>
            <th scope="col" data-numeric>
              {resourceLabel(resource)}
            </th>
          </tr>
        </thead>
        <tbody>
          {held.map(({ name, figure, row }) => (
            <tr key={name}>
              <td>
                <TextButton onClick={() => chooseWorkload(row)}>{name}</TextButton>
              </td>
              <td data-numeric>{figure}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}

function Devices({ devices }: Pick<NodeDetail, "devices">): ReactNode {
  return (
    <Section title={counted(devices.length, "device")}>
      <ul className={styles.facts}>
        {devices.map(({ driver, pool, name, state, heldBy, taints }) => (
          <li key={`${driver}/${pool}/${name}`}>
            <Swatch fill={DEVICE_LOOKS[state].fill} />
            <span>
              <b>{name}</b>: {DEVICE_LOOKS[state].word}
              {heldBy.length > 0 && ` to ${listed(heldBy)}`}
              {taints.length > 0 && ` (${taints.join(", ")})`}. <Muted>{driver}</Muted>
            </span>
          </li>
        ))}
      </ul>
    </Section>
  );
}

interface NodePanelProps {
  map: ClusterMap;
  band: Band;
  tile: Tile;
  address: MapAddress;
  onSuppose: (change: string) => void;
}

/** The closest zoom: one node, its pods and its devices. */
export function NodePanel({ map, band, tile, address: { row, resource }, onSuppose }: NodePanelProps): ReactNode {
  const { data, error, loading } = useQuery("mapNode", { node: tile.name, row });
  const detail = loading ? undefined : data;
  const slot = slotToShare(map, tile, resource);

  useWindowEvent("keydown", ({ key, defaultPrevented }) => {
    if (key === "Escape" && !defaultPrevented) close();
  });

  return (
    <section aria-label="Node" className={styles.node}>
      <div>
        <div className={styles.heading}>
          <h2>{tile.name}</h2>
          <IconButton icon="close" label="Close the node" aria-keyshortcuts="Escape" onClick={close} />
        </div>
        <p className={styles.lead}>
          Pool {band.name}
          {tile.column && `, ${tile.column}`}.{detail?.taints.length ? ` Taints: ${detail.taints.join(", ")}.` : ""}
        </p>
      </div>
      <Card map={map} tile={tile} slots={slotsOf(map, band, undefined)} isLarge />
      {loading && <Skeleton lines={6} label="Reading the node" />}
      {!loading && !detail && <Muted>{error ?? "This node is not in the cluster."}</Muted>}
      {detail && (
        <>
          {detail.reasons.length > 0 && (
            <Section title={`Why ${map.chosen?.name} does not fit`}>
              <ul className={styles.facts}>
                {detail.reasons.map(({ kind, sentence }) => (
                  <li key={sentence}>
                    <Glyph name={kind} />
                    <span>
                      <Prose text={sentence} />
                    </span>
                  </li>
                ))}
              </ul>
            </Section>
          )}
          <NodeLoss node={tile.name} />
          {detail.devices.length > 0 && <Devices devices={detail.devices} />}
          <Pods pods={detail.pods} tile={tile} resource={map.resources[slot] ?? ""} slot={slot} row={row} />
          <Inline>
            <Button size="sm" icon="flask" onClick={() => onSuppose(`drain:${tile.name}`)}>
              Simulate a drain
            </Button>
            <Button size="sm" icon="flask" onClick={() => onSuppose(`lose-node:${tile.name}`)}>
              Simulate its loss
            </Button>
          </Inline>
        </>
      )}
    </section>
  );
}
