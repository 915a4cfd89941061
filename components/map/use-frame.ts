import { type RefObject, useLayoutEffect, useState } from "react";

/** The part of the map that is in sight, in the layout's lengths. */
export interface Frame {
  width: number;
  height: number;
  /** Rounded down to `SCROLL_STEP`. */
  top: number;
  /** How many screen pixels one of those lengths is. */
  unit: number;
}

export const SCROLL_STEP = 100;

/** Follows a scrolling box, and renders again only when it is resized or has moved by a step. */
export function useFrame(scroller: RefObject<HTMLElement | null>): Frame {
  const [size, setSize] = useState({ width: 0, height: 0, unit: 1 });
  const [top, setTop] = useState(0);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    let unit = 1;
    const follow = (): void => setTop(Math.floor(element.scrollTop / unit / SCROLL_STEP) * SCROLL_STEP);
    const observer = new ResizeObserver(() => {
      unit = Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
      setSize({ width: Math.floor(element.clientWidth / unit), height: element.clientHeight / unit, unit });
    });
    observer.observe(element);
    element.addEventListener("scroll", follow, { passive: true });
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", follow);
    };
  }, [scroller]);
  return { ...size, top };
}
