const UNITS = [
  { word: "d", seconds: 86_400 },
  { word: "h", seconds: 3600 },
  { word: "min", seconds: 60 },
];

/** In the largest unit that there are two of, so that 28 hours do not read as a day. */
export function formatAge(milliseconds: number): string {
  const seconds = Math.max(0, milliseconds / 1000);
  const unit = UNITS.find((one) => seconds >= 2 * one.seconds) ?? { word: "s", seconds: 1 };
  return `${Math.floor(seconds / unit.seconds)} ${unit.word}`;
}
