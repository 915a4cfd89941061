import type { Source, SourceStatus } from "./source";

/** Files beside live data. They are read first, so that the live copy of an object wins. */
export function joinSources(files: Source, live: Source): Source {
  return {
    status(): SourceStatus {
      const [saved, current] = [files.status(), live.status()];
      return {
        ...current,
        name: `${current.name} + ${saved.name}`,
        progress: current.progress ?? saved.progress,
        warnings: [...saved.warnings, ...current.warnings],
      };
    },
    async start(cluster, changed): Promise<void> {
      await files.start(cluster, changed);
      await live.start(cluster, changed);
    },
    fetch: (wanted) => live.fetch(wanted),
    stop(): void {
      files.stop();
      live.stop();
    },
  };
}
