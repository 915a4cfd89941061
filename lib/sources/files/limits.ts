const MIB = 2 ** 20;

/** Each is far above real use: a dump of the largest cluster that Kubernetes supports is under 1 GiB. */
export const LIMITS = {
  /** One file, once unpacked. */
  file: 4096 * MIB,
  /** What must be parsed in one piece: an object, a line, or a YAML list whose items share anchors. */
  piece: 64 * MIB,
  nesting: 200,
  /** What YAML aliases may add to one document. */
  aliasGrowth: 16 * MIB,
};

export function formatLimit(size: number): string {
  return size >= 1024 * MIB ? `${size / 1024 / MIB} GiB` : `${size / MIB} MiB`;
}
