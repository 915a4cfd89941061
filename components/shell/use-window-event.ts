import { useEffect, useEffectEvent } from "react";

/** Listens on the window for as long as the component is mounted. The listener may change with each render. */
export function useWindowEvent<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
  { capture = false } = {},
): void {
  const onEvent = useEffectEvent(listener);
  useEffect(() => {
    const listening = new AbortController();
    window.addEventListener(type, (event) => onEvent(event), { capture, signal: listening.signal });
    return () => listening.abort();
  }, [type, capture]);
}
