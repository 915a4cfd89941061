import type { ReactNode } from "react";
import styles from "./icon.module.css";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5Z";

const PATHS = {
  "arrow-left": "M13 8H3m4-4L3 8l4 4",
  "arrow-right": "M3 8h10M9 4l4 4-4 4",
  ban: `${RING}M3.7 12.3l8.6-8.6`,
  book: "M8 4.2C7 3 5 2.7 2 2.9v9.4c3-.2 5 .1 6 1.2 1-1.1 3-1.4 6-1.2V2.9c-3-.2-5 .1-6 1.3Zm0 0v9.3",
  check: "m3 8.5 3.3 3.3L13 4.5",
  "check-circle": `${RING}M5.3 8.2l1.9 1.9 3.5-3.9`,
  "chevron-down": "m4 6 4 4 4-4",
  "chevron-right": "m6 4 4 4-4 4",
  clock: `${RING}M8 4.7V8l2.2 1.5`,
  close: "m4 4 8 8m0-8-8 8",
  copy: "M6.5 5.5h6a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1h-6a1 1 0 0 1-1-1v-6a1 1 0 0 1 1-1Zm-4 4.5V4A1.5 1.5 0 0 1 4 2.5h6",
  download: "M8 2.5v8m-3.2-3L8 10.7l3.2-3.2M2.8 13.5h10.4",
  external: "M6.5 3.5h-3v9h9v-3m-3-7h4v4m0-4L8 8",
  file: "M9 2H4v12h8.5V5.5L9 2Zm0 0v3.5h3.5",
  filter: "M2.5 4h11m-9 4h7m-5 4h3",
  flask: "M6 2h4M6.7 2v4.3L3 12.6c-.4.7 0 1.4.8 1.4h8.4c.8 0 1.2-.7.8-1.4L9.3 6.3V2M4.8 10h6.4",
  full: "M3.5 2.5h9a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-9a1 1 0 0 1-1-1v-9a1 1 0 0 1 1-1Zm1.8 8.2h5.4M5.3 8h5.4M5.3 5.3h5.4",
  grow: "M2 12l4-4.2 2.6 2.5L14 4.5m-4 0h4v4",
  info: `${RING}M8 7.5V11m0-5.9v.1`,
  lock: "M3.5 7h9v6.5h-9V7Zm2 0V5a2.5 2.5 0 0 1 5 0v2",
  minus: "M3 8h10",
  moon: "M13.5 9.6A5.8 5.8 0 0 1 6.4 2.5a5.8 5.8 0 1 0 7.1 7.1Z",
  pause: `${RING}M6.4 5.8v4.4m3.2-4.4v4.4`,
  person: "M8 2.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5Zm-5 11c.4-2.4 2.3-3.6 5-3.6s4.6 1.2 5 3.6",
  pin: "M5.5 2h5m-4.3 0v4L4 9.5h8L9.8 6V2M8 9.5V14",
  plus: "M3 8h10M8 3v10",
  pulse: "M1.5 8h3l2-4.5 3 9 2-4.5h3",
  question: `${RING}M6.2 6.4C6.3 4.3 9.8 4.3 9.8 6.4 9.8 7.7 8 7.7 8 9m0 2.2v.1`,
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9Zm3.3 7.8 3.2 3.2",
  stray: "M2.5 13.5V10a4.5 4.5 0 0 1 4.5-4.5h6.5m-3.2-3.2 3.2 3.2-3.2 3.2",
  sun: "M8 5.3a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4ZM8 1.5v1.2m0 10.6v1.2M1.5 8h1.2m10.6 0h1.2M3.4 3.4l.8.8m7.6 7.6.8.8m0-9.2-.8.8m-7.6 7.6-.8.8",
  target: `${RING}M8 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4Z`,
  undo: "M5.5 3 2.5 6l3 3m-3-3h7a3.5 3.5 0 0 1 0 7H7",
  upload: "M8 10.7v-8M4.8 5.7 8 2.5l3.2 3.2M2.8 13.5h10.4",
  void: "M6.3 2a6.2 6.2 0 0 1 3.4 0M14 6.3a6.2 6.2 0 0 1 0 3.4M9.7 14a6.2 6.2 0 0 1-3.4 0M2 9.7a6.2 6.2 0 0 1 0-3.4m1.5-2.7.1-.1m8.8 0 .1.1m0 8.8-.1.1m-8.8 0-.1-.1",
  warning: "M8 2.2 14.3 13.3H1.7L8 2.2Zm0 4.3v3m0 1.9v.1",
};

export type IconName = keyof typeof PATHS;

/** Decoration only: put a word beside it. It takes the colour of the text around it. */
export function Icon({ name }: { name: IconName }): ReactNode {
  return (
    <svg className={styles.icon} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
