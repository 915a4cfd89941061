import { memo, type ReactNode, useLayoutEffect, useRef } from "react";
import type { CanvasKit } from "@/components/charts/canvas";
import type { ClusterMap } from "@/lib/features/map/view";
import { Card } from "./card";
import { type Block, boxStyle, placesIn } from "./layout";
import { paintBlock } from "./paint";

const CARD_GAP = 4;

interface BlockProps {
  map: ClusterMap;
  block: Block;
}

export const CardBlock = memo(function CardBlock({ map, block, slots }: BlockProps & { slots: number[] }): ReactNode {
  return placesIn(block).map((place) => {
    const box = boxStyle({ ...place, width: place.width - CARD_GAP, height: place.height - CARD_GAP });
    return <Card key={place.tile.name} map={map} tile={place.tile} slots={slots} isLarge={block.isLarge} style={box} />;
  });
});

/** Drawn once, when it comes near the screen. The browser then scrolls it like a picture. */
export function CanvasBlock({ map, block, kit, slot }: BlockProps & { kit: CanvasKit; slot?: number }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { resources } = map;
  useLayoutEffect(() => {
    const element = canvas.current;
    const context = element?.getContext("2d");
    if (!element || !context) return;
    const scale = (devicePixelRatio * Number.parseFloat(getComputedStyle(document.documentElement).fontSize)) / 16;
    element.width = Math.round(block.width * scale);
    element.height = Math.round(block.height * scale);
    context.scale(scale, scale);
    paintBlock({ context, kit, resources, slot }, block);
  }, [block, kit, resources, slot]);
  return <canvas ref={canvas} style={boxStyle(block)} />;
}
