import { servePodfit } from "@/e2e/support/podfit";
import type { Lab } from "@/lab/lab";
import { type Figure, medianOf, milliseconds, seconds } from "./measure";
import { drawMatrix } from "./screen";

/** A plain client: one page of kubectl's size after another, each parsed to find the next. */
async function pagedDownload(lab: Lab): Promise<void> {
  for (const kind of ["nodes", "pods"]) {
    let token: string | undefined = "";
    do {
      const path: string = `/api/v1/${kind}?limit=500&continue=${encodeURIComponent(token)}`;
      token = (await lab.api<{ metadata: { continue?: string } }>("GET", path)).metadata.continue;
    } while (token);
  }
}

async function startToMatrix(lab: Lab): Promise<number> {
  const start = performance.now();
  const server = await servePodfit([], { env: lab.env });
  await drawMatrix(server.url);
  const ms = performance.now() - start;
  await server.stop();
  return ms;
}

export async function liveStartFigures(lab: Lab): Promise<Figure[]> {
  const podfit = await medianOf(3, () => startToMatrix(lab));
  const bare = await medianOf(3, () => milliseconds(() => pagedDownload(lab)));
  const kubectl = await milliseconds(() => lab.run("kubectl get pods,nodes -A -o json >/dev/null"));
  return [
    {
      what: "Live start to a full matrix",
      measured: `${seconds(podfit)}; kubectl takes ${seconds(kubectl)}`,
      target: "faster than kubectl",
      met: podfit < kubectl,
    },
    {
      what: "The same against the bare paged download",
      measured: `${(podfit / bare).toFixed(2)} × (${seconds(bare)})`,
      target: "at most 1.5 ×",
      met: podfit <= 1.5 * bare,
    },
  ];
}
