import { type RefObject, useLayoutEffect, useMemo, useState } from "react";
import { type Geometry, geometryOf } from "./geometry";

export interface Viewport {
  geometry: Geometry;
  /** The first row and column in sight. */
  row: number;
  column: number;
}

/** Follows a scrolling box, and renders again only when another row or column comes to its edge. */
export function useViewport(scroller: RefObject<HTMLElement | null>, columns: number, hasGpus: boolean): Viewport {
  const [box, setBox] = useState({ width: 0, height: 0, rem: 16 });
  const [row, setRow] = useState(0);
  const [column, setColumn] = useState(0);
  const geometry = useMemo(() => geometryOf(box, columns, hasGpus), [box, columns, hasGpus]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const measure = (): void => {
      const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
      setBox({ width: element.clientWidth, height: element.clientHeight, rem });
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, [scroller]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const follow = (): void => {
      setRow(Math.floor(Math.max(0, element.scrollTop - geometry.sentenceHeight) / geometry.rowHeight));
      setColumn(Math.floor(element.scrollLeft / geometry.columnWidth));
    };
    follow();
    element.addEventListener("scroll", follow, { passive: true });
    return () => element.removeEventListener("scroll", follow);
  }, [scroller, geometry]);

  return { geometry, row, column };
}
