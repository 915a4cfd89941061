import { UserError } from "@/lib/base/errors";

export interface KubeVersion {
  /** As the cluster or the user gave it, such as `1.35.1`. */
  text: string;
  /** The release whose rules apply: never past the newest known. */
  minor: number;
  patch: number;
  /** The cluster is newer than any release whose rules podfit knows. */
  beyondKnown: boolean;
}

export const NEWEST_KNOWN: KubeVersion = { text: "1.37.3", minor: 37, patch: 3, beyondKnown: false };
/** For objects that do not tell their release. It is the newest that podfit was compared with on a control plane. */
export const ASSUMED_VERSION: KubeVersion = { text: "1.34.3", minor: 34, patch: 3, beyondKnown: false };
export const OLDEST_KNOWN_MINOR = 29;

const VERSION = /^v?1\.(\d+)(?:\.(\d+))?(?:[-+].*)?$/;

/** Reads `1.34`, `1.34.3` or `v1.34.3-eks-1a2b3c`. Without a patch number, the latest is meant. */
export function readVersion(text: string): KubeVersion | undefined {
  const [, minor, patch] = VERSION.exec(text.trim()) ?? [];
  if (minor === undefined) return undefined;
  const plain = patch === undefined ? `1.${minor}` : `1.${minor}.${patch}`;
  if (Number(minor) > NEWEST_KNOWN.minor) return { ...NEWEST_KNOWN, text: plain, beyondKnown: true };
  return { text: plain, minor: Number(minor), patch: Number(patch ?? Number.MAX_SAFE_INTEGER), beyondKnown: false };
}

export function parseVersion(text: string): KubeVersion {
  const version = readVersion(text);
  if (!version) throw new UserError(`${JSON.stringify(text)} is not a Kubernetes version. Write it like 1.34.3.`);
  return version;
}

export function atLeast(version: KubeVersion, { minor, patch }: KubeVersion): boolean {
  return version.minor > minor || (version.minor === minor && version.patch >= patch);
}

export function isNewer(a: KubeVersion, b: KubeVersion): boolean {
  return a.text !== b.text && a.text.localeCompare(b.text, "en", { numeric: true }) > 0;
}
