import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { extract } from "tar-stream";
import { unique } from "@/lib/base/collections";
import { UserError } from "@/lib/base/errors";
import { type JsonObject, recordOf } from "@/lib/base/json-tree";
import { listOf } from "@/lib/fix/chart/markers";
import { mergeValues, type RenderableChart } from "@/lib/fix/chart/renderable";
import type { StoredRelease } from "@/lib/k8s/readers/helm-release";
import { parseYamlDocuments } from "@/lib/k8s/yaml";

/** By their paths below the chart's folder. */
export type ChartFiles = Map<string, Buffer>;
export type ChartOutline = Pick<RenderableChart, "name" | "version" | "defaults" | "templates" | "definitions">;

const LARGEST_CHART = 2 ** 27;
/** Ends a cycle of links. */
const DEEPEST = 24;
/** The files that tell which values a chart has, and the folders on the way to them. */
const CHART_FILE = /^(charts\/[^/]+\/)*((Chart|values|requirements)\.yaml|(templates|crds)(\/.*)?|charts(\/[^/]+)?)$/;

export function filesInFolder(folder: string): ChartFiles {
  const below = (path: string): [string, Buffer][] => {
    const kind = statSync(join(folder, path), { throwIfNoEntry: false });
    if (kind?.isFile()) return [[path, readFileSync(join(folder, path))]];
    if (!kind?.isDirectory() || path.split("/").length > DEEPEST) return [];
    const paths = readdirSync(join(folder, path)).map((name) => (path ? `${path}/${name}` : name));
    return paths.filter((each) => CHART_FILE.test(each)).flatMap(below);
  };
  return new Map(below(""));
}

export async function filesInArchive(archive: Buffer): Promise<ChartFiles> {
  const files: ChartFiles = new Map();
  const entries = extract();
  entries.end(gunzipSync(archive, { maxOutputLength: LARGEST_CHART }));
  for await (const entry of entries) {
    const content = await buffer(entry as AsyncIterable<Uint8Array>);
    if (entry.header.type === "file") files.set(entry.header.name.replace(/^(\.\/)?[^/]+\//, ""), content);
  }
  return files;
}

/** Helm stores a release's own chart, and none of its subcharts. */
export function storedFiles({ chart = {} }: StoredRelease): ChartFiles {
  const { dependencies: _, ...metadata } = chart.metadata ?? {};
  const files = [...(chart.templates ?? []), ...(chart.files ?? [])].filter(
    ({ name }) => !name.startsWith("requirements."),
  );
  return new Map([
    ...files.map(({ name, data = "" }) => [name, Buffer.from(data ?? "", "base64")] as const),
    ["Chart.yaml", Buffer.from(JSON.stringify(metadata))],
    ["values.yaml", Buffer.from(JSON.stringify(chart.values ?? {}))],
    ...(chart.schema ? [["values.schema.json", Buffer.from(chart.schema, "base64")] as const] : []),
  ]);
}

export function writeFiles(files: ChartFiles, folder: string): void {
  for (const [name, content] of files) {
    const path = resolve(folder, name);
    if (!path.startsWith(folder + sep)) throw new UserError("The chart has a file outside its own folder.");
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}

function yamlIn(files: ChartFiles, name: string): JsonObject {
  return parseYamlDocuments(files.get(name)?.toString() ?? "")
    .map(recordOf)
    .reduce(mergeValues, {});
}

async function subchartsIn(files: ChartFiles): Promise<ChartOutline[]> {
  const paths = unique([...files.keys()].flatMap((path) => /^charts\/[^/_.][^/]*(\/|\.tgz$)/.exec(path)?.[0] ?? []));
  const filesAt = async (at: string): Promise<ChartFiles> => {
    const archive = files.get(at);
    if (archive) return filesInArchive(archive);
    return new Map(
      [...files].flatMap(([path, content]) => (path.startsWith(at) ? [[path.slice(at.length), content]] : [])),
    );
  };
  return Promise.all(paths.map((at) => filesAt(at).then(outlineOf)));
}

/** A chart's values and templates, with those of each subchart under every alias that it has. */
export async function outlineOf(files: ChartFiles): Promise<ChartOutline> {
  const { name, version, dependencies = yamlIn(files, "requirements.yaml").dependencies } = yamlIn(files, "Chart.yaml");
  const subcharts = (await subchartsIn(files)).flatMap((subchart) => {
    const uses = listOf(dependencies).filter((each) => each.name === subchart.name);
    const keys = uses.length > 0 ? uses.map(({ alias }) => alias || subchart.name) : [subchart.name];
    return keys.map((key) => ({ ...subchart, key: String(key) }));
  });
  const textsIn = (folder: string): string[] =>
    [...files].flatMap(([path, content]) => (path.startsWith(folder) ? content.toString() : []));
  return {
    name: name === undefined ? undefined : String(name),
    version: version === undefined ? undefined : String(version),
    defaults: mergeValues(
      Object.fromEntries(subcharts.map(({ key, defaults }) => [key, defaults])),
      withoutEmptySections(yamlIn(files, "values.yaml"), subcharts),
    ),
    templates: [
      // A chart that has only subcharts takes values all the same.
      ...["", ...textsIn("templates/")].map((text) => ({ prefix: [], text })),
      ...subcharts.flatMap(({ key, templates }) =>
        templates.map((each) => ({ ...each, prefix: [key, ...each.prefix] })),
      ),
    ],
    definitions: [...textsIn("crds/"), ...subcharts.flatMap(({ definitions }) => definitions)],
  };
}

/** A bare `cache:` above commented lines leaves the subchart's values as they are. */
function withoutEmptySections(values: JsonObject, subcharts: { key: string }[]): JsonObject {
  const entries = Object.entries(values);
  return Object.fromEntries(
    entries.filter(([name, value]) => value !== null || !subcharts.some(({ key }) => key === name)),
  );
}
