import { type RefObject, useEffect, useLayoutEffect } from "react";
import { statusFeed } from "@/components/data/status-feed";

const STORAGE_KEY = "podfit-scroll";
const MOST_KEPT = 20;

type Offsets = [key: string, top: number][];

function readOffsets(): Offsets {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]");
  } catch {
    // A browser may refuse storage. The page then starts at the top.
    return [];
  }
}

function keepOffset(key: string, top: number): void {
  const others = readOffsets().filter(([each]) => each !== key);
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify([[key, top], ...others].slice(0, MOST_KEPT)));
  } catch {
    // As above.
  }
}

/** A link to another row must scroll to that row, so the selected row is part of the key. */
function keyOf(question: string): string {
  return `${statusFeed.status?.sourceId} ${new URLSearchParams(window.location.search).get("row")} ${question}`;
}

/** The browser restores only the window's own offset. This does the same for a box, after a reload and for Back. */
export function useKeptScroll(box: RefObject<HTMLElement | null>, question: string): void {
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new question starts at the top
  useLayoutEffect(() => void box.current?.scrollTo({ top: 0 }), [box, question]);

  useEffect(() => {
    const element = box.current;
    if (!element) return;
    let last = readOffsets().find(([key]) => key === keyOf(question));
    if (last) element.scrollTop = last[1];
    const follow = (): void => {
      last = [keyOf(question), element.scrollTop];
    };
    const listening = new AbortController();
    element.addEventListener("scroll", follow, { passive: true, signal: listening.signal });
    window.addEventListener("pagehide", () => keepOffset(keyOf(question), element.scrollTop), {
      signal: listening.signal,
    });
    return () => {
      listening.abort();
      if (last) keepOffset(...last);
    };
  }, [box, question]);
}
