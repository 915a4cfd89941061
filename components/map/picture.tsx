import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useId,
  useMemo,
  useRef,
  useState,
} from "react";
import { useCanvasKit } from "@/components/charts/canvas";
import { IconButton } from "@/components/ui/button";
import { useTrickle } from "@/components/ui/use-trickle";
import { groupBy } from "@/lib/base/collections";
import { isGone } from "@/lib/features/map/amounts";
import type { Band, ClusterMap } from "@/lib/features/map/view";
import { changeMap, type MapAddress } from "./address";
import { ColumnHead, lacksNodeIn, PoolHead } from "./heads";
import {
  boxStyle,
  COLUMN_HEAD,
  fittingLevel,
  layOut,
  type MapLayout,
  type Place,
  placeAt,
  placeBeside,
  placeNamed,
  placeNear,
  rem,
  STEPS,
} from "./layout";
import { describeTile, isAllClosed, slotsOf } from "./looks";
import { MapLegend } from "./map-legend";
import styles from "./picture.module.css";
import { CanvasBlock, CardBlock } from "./tile-block";
import { SCROLL_STEP, useFrame } from "./use-frame";
import { pointOf, useZoom } from "./use-zoom";

const DIRECTIONS: Record<string, [dx: number, dy: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOM_KEYS: Record<string, number> = { "+": 1, "=": 1, "-": -1 };

interface PictureProps {
  map: ClusterMap;
  address: MapAddress;
  /** Absent when the columns are not zones. */
  onLoseZone?: (zone: string) => void;
}

function placeFor(key: string, layout: MapLayout, from: Place, page: number): Place | undefined {
  const direction = DIRECTIONS[key];
  if (direction) return placeBeside(layout, from, ...direction);
  const y = { PageUp: from.y - page, PageDown: from.y + page, Home: 0, End: layout.height }[key];
  return y === undefined ? undefined : placeNear(layout, key === "Home" ? 0 : from.x, y);
}

/** The columns that have nodes, none of which can be reached. */
function lostColumns({ bands }: ClusterMap): Set<string> {
  const byColumn = groupBy(
    bands.flatMap(({ tiles }) => tiles),
    ({ column }) => column,
  );
  return new Set([...byColumn].flatMap(([name, tiles]) => (tiles.every(isGone) ? name : [])));
}

/** The pools by columns. Only what is near the screen is in the page. */
export function Picture({ map, address: { resource, zoom: zoomText, node }, onLoseZone }: PictureProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const cursorBox = useRef<HTMLDivElement>(null);
  const cursorId = useId();
  const kit = useCanvasKit();
  const { width, height, top, unit } = useFrame(scroller);
  const slots = useMemo(
    () => new Map(map.bands.map((band) => [band, isAllClosed(band) ? [] : slotsOf(map, band, resource)])),
    [map, resource],
  );
  const layout = useMemo(() => {
    const options = { width, barsOf: (band: Band) => slots.get(band)?.length ?? 0 };
    const asked = Number(zoomText);
    return layOut(map, asked in STEPS ? asked : fittingLevel(map, height, options), options);
  }, [map, slots, width, height, zoomText]);
  const lost = useMemo(() => lostColumns(map), [map]);
  const zoom = useZoom(scroller, layout, unit);

  const [visited, setVisited] = useState<string>();
  const cursor = useMemo(() => placeNamed(layout, visited ?? node), [layout, visited, node]);
  const selected = useMemo(() => placeNamed(layout, node), [layout, node]);
  const cursorName = width > 0 ? cursor?.tile.name : undefined;
  useEffect(() => {
    if (cursorName) cursorBox.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [cursorName]);

  const firstInSight = (): Place | undefined => placeNear(layout, 0, (scroller.current?.scrollTop ?? 0) / unit);
  const under = (event: MouseEvent): Place | undefined =>
    scroller.current ? placeAt(layout, ...pointOf(scroller.current, unit, event)) : undefined;
  const describe = ({ tile, band }: Place): string => describeTile(map.resources, tile, band);

  function open(place: Place | undefined): void {
    setVisited(place?.tile.name);
    changeMap({ node: place?.tile.name });
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const from = cursor ?? firstInSight();
    const next = from && placeFor(event.key, layout, from, height);
    const by = ZOOM_KEYS[event.key];
    if (by) zoom(by, from);
    else if (event.key === "Enter" || event.key === " ") open(from);
    else if (next) setVisited(next.tile.name);
    else if (!DIRECTIONS[event.key]) return;
    event.preventDefault();
  }

  const isNear = (box: { y: number; height: number }): boolean =>
    width > 0 && box.y + box.height > top - SCROLL_STEP && box.y < top + height + 2 * SCROLL_STEP;
  const near = layout.blocks.filter(isNear);
  // After a jump, a whole screen of new blocks in one frame would stall the scrolling.
  const mounted = useTrickle(new Map(near.map(({ key }) => [key, true])), (_, isMounted) =>
    isMounted ? 0 : 1 / (layout.hasCards ? 2 : 5),
  );
  const drawn = near.filter(({ key }) => mounted.has(key));
  const slot = resource && map.resources.includes(resource) ? map.resources.indexOf(resource) : undefined;
  return (
    <figure className={styles.picture} aria-label="Map">
      <div ref={scroller} className={styles.scroller} style={{ scrollPaddingLeft: rem(layout.gutter) }}>
        <div className={styles.columns} style={{ width: rem(layout.width), height: rem(COLUMN_HEAD) }}>
          {map.columns.map((column, index) => {
            const { x = 0, width = 0 } = layout.columns[index] ?? {};
            const onLose = onLoseZone && column.name ? () => onLoseZone(column.name) : undefined;
            return (
              <div key={column.name} style={{ left: rem(x), width: rem(width) }}>
                <ColumnHead column={column} isLost={lost.has(column.name)} onLose={onLose} />
              </div>
            );
          })}
        </div>
        <div className={styles.sheet} style={{ width: rem(layout.width), height: rem(layout.height) }}>
          {layout.bands.filter(isNear).map(({ band, y, height, headHeight }) => (
            <div key={band.name} className={styles.band} style={{ top: rem(y), height: rem(height) }}>
              <div
                className={styles.head}
                data-beside={layout.gutter > 0}
                style={{ width: rem(layout.gutter || width), height: rem(headHeight) }}
              >
                <PoolHead
                  resources={map.resources}
                  band={band}
                  slots={slots.get(band) ?? []}
                  isBrief={layout.hasBriefHeads}
                  hasCards={layout.hasCards}
                />
              </div>
              {layout.columns.map(({ x, width }, index) => {
                const column = map.columns[index];
                if (!column || !lacksNodeIn(band, column)) return null;
                const box = { left: rem(x), width: rem(width), top: rem(layout.gutter ? 0 : headHeight) };
                return (
                  <p key={column.name} className={styles.lacking} style={box}>
                    {band.name} has no node here
                  </p>
                );
              })}
              {band.canGrow && band.tiles.length === 0 && layout.gutter > 0 && (
                <p className={styles.none} style={{ left: rem(layout.columns[0]?.x ?? layout.gutter) }}>
                  An autoscaler adds nodes to this pool when a pod needs one.
                </p>
              )}
            </div>
          ))}
          <div
            role="listbox"
            aria-label="Nodes. Arrow keys move, Enter opens a node, and plus and minus zoom."
            aria-activedescendant={cursor && `${cursorId}-${cursor.tile.name}`}
            tabIndex={0}
            className={styles.tiles}
            onKeyDown={onKeyDown}
            onFocus={({ target }) =>
              target.matches(":focus-visible") && !cursor && setVisited(firstInSight()?.tile.name)
            }
            onClick={(event) => open(under(event))}
            onMouseMove={(event) => {
              const place = under(event);
              event.currentTarget.title = place ? describe(place) : "";
            }}
          >
            <div aria-hidden="true" aria-busy={drawn.length < near.length}>
              {drawn.map((block) =>
                layout.hasCards ? (
                  <CardBlock key={block.key} map={map} block={block} slots={slots.get(block.band) ?? []} />
                ) : (
                  <CanvasBlock key={block.key} map={map} block={block} kit={kit} slot={slot} />
                ),
              )}
              {selected && <div className={styles.selected} data-cards={layout.hasCards} style={boxStyle(selected)} />}
            </div>
            {cursor && (
              // biome-ignore lint/a11y/useFocusableInteractive: the list keeps the focus, and points at this option
              <div
                key={cursor.tile.name}
                ref={cursorBox}
                id={`${cursorId}-${cursor.tile.name}`}
                role="option"
                aria-selected={cursor.tile.name === node}
                aria-label={describe(cursor)}
                className={styles.cursor}
                data-cards={layout.hasCards}
                style={boxStyle(cursor)}
              />
            )}
          </div>
        </div>
      </div>
      <div className={styles.foot}>
        <MapLegend map={map} hasCards={layout.hasCards} resource={slot === undefined ? undefined : resource} />
        <IconButton
          size="sm"
          icon="minus"
          label="Zoom out"
          disabled={layout.level === 0}
          onClick={() => zoom(-1, selected)}
        />
        <IconButton size="sm" icon="plus" label="Zoom in" onClick={() => zoom(1, selected)} />
      </div>
    </figure>
  );
}
