import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Muted } from "@/components/ui/layout";
import { Table } from "@/components/ui/table";
import { counted } from "@/lib/base/english";
import type { Band, ClusterMap } from "@/lib/features/map/view";
import { changeMap } from "./address";
import { strandedFigures, tileFacts, usageWords } from "./looks";
import styles from "./map-page.module.css";

const NODES_AT_A_TIME = 25;

function poolFacts(resources: readonly string[], band: Band): string {
  const [usage, stranded] = [usageWords(resources, band), strandedFigures(resources, band).join(", ")];
  return [
    counted(band.tiles.length, "node"),
    band.verdict && `${band.verdict.fit} fit`,
    band.verdict?.isMeant && "Intended pool",
    band.verdict?.state === "scale-up" && "An autoscaler can add a node that fits",
    band.isOpened && "The fix opens it",
    usage && `Requested: ${usage}`,
    stranded && `Stranded: ${stranded}`,
    band.taints.length > 0 && `Taints: ${band.taints.join(", ")}`,
  ]
    .filter(Boolean)
    .join(". ");
}

function PoolTable({ resources, band }: { resources: readonly string[]; band: Band }): ReactNode {
  const [shown, setShown] = useState(NODES_AT_A_TIME);
  return (
    <section>
      <h2>{band.name}</h2>
      <Muted>{poolFacts(resources, band)}.</Muted>
      {band.tiles.length > 0 && (
        <Table label={`Nodes of pool ${band.name}`}>
          <thead>
            <tr>
              <th scope="col">Node</th>
              <th scope="col">Requested</th>
              <th scope="col">State</th>
            </tr>
          </thead>
          <tbody>
            {band.tiles.slice(0, shown).map((tile) => (
              <tr key={tile.name}>
                <th scope="row">
                  <button type="button" onClick={() => changeMap({ node: tile.name })}>
                    {tile.name}
                  </button>{" "}
                  <Muted>{tile.column}</Muted>
                </th>
                <td>{usageWords(resources, tile)}</td>
                <td>{tileFacts(resources, tile).join(". ")}</td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
      {band.tiles.length > shown && (
        <Button size="sm" onClick={() => setShown(4 * shown)}>
          Show more of {band.tiles.length} nodes
        </Button>
      )}
    </section>
  );
}

/** Everything that the picture shows, as text. */
export function NodeTable({ map: { resources, bands, columns } }: { map: ClusterMap }): ReactNode {
  return (
    <div className={styles.tables}>
      {columns.map(
        ({ name, volume, spread }) =>
          (volume || spread) && (
            <p key={name}>
              {volume && `The volume of claim ${volume} is in ${name}. `}
              {spread &&
                `The spread constraint counts ${counted(spread.pods, "pod")} in ${name}, and allows ${spread.isAtLimit ? "no " : ""}more.`}
            </p>
          ),
      )}
      {bands.map((band) => (
        <PoolTable key={band.name} resources={resources} band={band} />
      ))}
    </div>
  );
}
