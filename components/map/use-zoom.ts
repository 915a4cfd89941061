import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { changeMap } from "./address";
import { COLUMN_HEAD, type MapLayout, type Place, placeNamed, placeNear, STEPS } from "./layout";

/** How far the wheel turns, or two fingers spread, for one zoom level. */
const WHEEL_PER_LEVEL = 60;

/** Where an event happened, in the layout's lengths. */
export function pointOf(
  scroller: HTMLElement,
  unit: number,
  event: { clientX: number; clientY: number },
): [number, number] {
  const { left, top } = scroller.getBoundingClientRect();
  return [
    (event.clientX - left + scroller.scrollLeft) / unit,
    (event.clientY - top + scroller.scrollTop) / unit - COLUMN_HEAD,
  ];
}

/** Gives a function that zooms by some levels and keeps one tile at its height on the screen. Ctrl and the wheel call it. */
export function useZoom(
  scroller: RefObject<HTMLElement | null>,
  layout: MapLayout,
  unit: number,
): (by: number, around?: Place) => void {
  const anchor = useRef<{ name: string; offset: number }>(undefined);

  function zoom(by: number, around?: Place): void {
    const top = (scroller.current?.scrollTop ?? 0) / unit;
    const place = around ?? placeNear(layout, 0, top);
    const level = layout.level + by;
    if (level < 0 || !place) return;
    // Past the largest tiles come one node's pods.
    if (level >= STEPS.length) {
      changeMap({ node: place.tile.name });
      return;
    }
    anchor.current = { name: place.tile.name, offset: place.y - top };
    changeMap({ zoom: String(level) }, "replace");
  }

  useLayoutEffect(() => {
    const place = placeNamed(layout, anchor.current?.name);
    if (place && anchor.current) scroller.current?.scrollTo({ top: (place.y - anchor.current.offset) * unit });
    anchor.current = undefined;
  }, [layout, scroller, unit]);

  const zoomAt = useEffectEvent((by: number, element: HTMLElement, event: WheelEvent) =>
    zoom(by, placeNear(layout, ...pointOf(element, unit, event))),
  );
  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    let turned = 0;
    const onWheel = (event: WheelEvent): void => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      turned -= event.deltaY;
      if (Math.abs(turned) < WHEEL_PER_LEVEL) return;
      zoomAt(Math.sign(turned), element, event);
      turned = 0;
    };
    // React's own wheel listener is passive, and could not keep the browser from zooming the page.
    element.addEventListener("wheel", onWheel, { passive: false });
    return () => element.removeEventListener("wheel", onWheel);
  }, [scroller]);

  return zoom;
}
