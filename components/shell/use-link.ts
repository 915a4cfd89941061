import { useSearchParams } from "next/navigation";
import { SOURCE_PARAMETER } from "@/lib/server/source-address";

/** Makes links that stay on this source. Of the URL's other parameters, they take along only those in `keeps`. */
export function useLink(...keeps: string[]): (path: string, added?: Record<string, string | string[]>) => string {
  const kept = [...useSearchParams()].filter(([key]) => key === SOURCE_PARAMETER || keeps.includes(key));
  return (path, added = {}) => {
    const pairs = Object.entries(added).flatMap(([key, values]) => [values].flat().map((value) => [key, value]));
    return `${path}?${new URLSearchParams([...kept, ...pairs])}`;
  };
}
