import { type RefObject, useLayoutEffect, useRef } from "react";

/** While `hold` is true the element does not shrink, so that nothing below it moves. */
export function useHeldHeight(hold: boolean): RefObject<HTMLElement | null> {
  const element = useRef<HTMLElement>(null);
  const height = useRef(0);

  useLayoutEffect(() => {
    if (!element.current) return;
    element.current.style.minHeight = hold ? `${height.current}px` : "";
    if (!hold) height.current = element.current.offsetHeight;
  });
  return element;
}
