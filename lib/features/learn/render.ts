import { changedPaths, child, formatPath, isRecord, isSameJson, type Path, valueAt } from "@/lib/base/json-tree";
import { code, codes } from "@/lib/base/prose";
import type { Cluster } from "@/lib/cluster/cluster";
import { startsWith, withValue } from "@/lib/fix/plan/fields";
import type { KubeObject } from "@/lib/k8s/types/meta";
import type { Lesson, LessonFile, Read, Texts } from "./lesson";
import { Fault, readSheet, type Sheet } from "./sheet";
import { type Refuse, validated } from "./validate";

/** An edit that never reaches a pod. */
export interface IdleEdit {
  file: string;
  field: string;
  why: string;
}

export interface Rendered {
  objects: KubeObject[];
  idle: IdleEdit[];
}

interface OpenFile {
  file: LessonFile;
  sheet: Sheet;
  before: unknown;
  now: unknown;
  reads: Path[];
}

export function startingTexts({ files }: Lesson): Texts {
  return Object.fromEntries(files.map(({ name, text }) => [name, text]));
}

function open(file: LessonFile, texts: Texts): OpenFile {
  const { name, text, decode = (document) => document } = file;
  const sheet = readSheet(name, texts[name] ?? text);
  return { file, sheet, before: decode(readSheet(name, text).value), now: decode(sheet.value), reads: [] };
}

/** The outermost fields that are new or changed, and that nothing read. */
function unreadChanges(before: unknown, now: unknown, reads: Path[], at: Path): Path[] {
  if (now === undefined || now === null || isSameJson(before, now) || reads.some((read) => startsWith(at, read)))
    return [];
  const leadsOn = isRecord(before) || reads.some((read) => startsWith(read, at));
  const steps = Array.isArray(now) ? [...now.keys()] : isRecord(now) ? Object.keys(now) : [];
  if (!leadsOn || (!isRecord(now) && !Array.isArray(now))) return [at];
  return steps.flatMap((step) => unreadChanges(child(before, step), child(now, step), reads, [...at, step]));
}

function idleEdits({ file, before, now, reads }: OpenFile): IdleEdit[] {
  return unreadChanges(before, now, reads, []).map((path) => ({
    file: file.name,
    field: formatPath(path) || file.name,
    why: file.ignored?.find(({ under }) => startsWith(path, under))?.why ?? "Nothing that places a pod reads it.",
  }));
}

/** A fault in a rendered object is reported at the edit that the faulty field most likely came from. */
function blame(files: OpenFile[], path: Path, why: string): Fault {
  const edits = files.flatMap(({ file, sheet, before, now, reads }) =>
    reads
      .filter((read) => !isSameJson(valueAt(before, read), valueAt(now, read)))
      .map((read) => ({ file: file.name, sheet, read, from: path.indexOf(read.at(-1) ?? "") })),
  );
  const isAbout = ({ sheet, read }: (typeof edits)[number]): boolean =>
    read.length === 0 && valueAt(sheet.value, path.slice(0, 2)) !== undefined;
  const edit = edits.find(({ from }) => from >= 0) ?? edits.find(isAbout) ?? edits[0];
  if (!edit) return new Fault(files[0]?.file.name ?? "", 1, why);
  const below = edit.read.length === 0 || edit.from >= 0 ? path.slice(edit.from + 1) : [];
  const lead = edit.read.length > 0 ? "What this puts in the pod would be refused. " : "";
  return new Fault(edit.file, edit.sheet.lineOf([...edit.read, ...below]), lead + why);
}

function keepIdentity({ before, now, reads }: OpenFile, refuse: Refuse): void {
  if (!reads.some((read) => read.length === 0)) return;
  for (const path of [["apiVersion"], ["kind"], ["metadata", "name"], ["metadata", "namespace"]]) {
    const was = valueAt(before, path);
    if (valueAt(now, path) === was) continue;
    const keep =
      was === undefined ? `Leave ${code(formatPath(path))} out` : `Keep ${code(`${formatPath(path)}: ${was}`)}`;
    refuse(path, `${keep}, or this is another object than the one that the lesson is about.`);
  }
}

/** podfit validates only built-in kinds, so in any other it takes edits to just the fields that it can judge. */
function keepToEditable({ file: { name, editable }, sheet, before, now }: OpenFile): void {
  if (!editable) return;
  const restored = editable.reduce((document, path) => withValue(document, path, valueAt(before, path)), now);
  const [stray] = changedPaths(before, restored);
  if (!stray) return;
  const fields = codes(editable.map((path) => String(path.at(-1))));
  throw new Fault(name, sheet.lineOf(stray), `In this file the lesson plays only ${fields}. Take the other edit back.`);
}

/** The object that this one replaces. A Job cannot be changed, so whoever edits one submits it anew. */
function previousOf(raw: unknown, applied: KubeObject[]): KubeObject | undefined {
  const [kind, name] = [valueAt(raw, ["kind"]), valueAt(raw, ["metadata", "name"])];
  return applied.find((each) => kind !== "Job" && each.kind === kind && each.metadata.name === name);
}

/** What the cluster is given for these files, when it has the objects `applied`. Throws a Fault. */
export function render(cluster: Cluster, lesson: Lesson, texts: Texts, applied: KubeObject[] = []): Rendered {
  const files = lesson.files.map((file) => open(file, texts));
  const read: Read = (name, ...path) => {
    const source = files.find(({ file }) => file.name === name);
    source?.reads.push(path);
    return valueAt(source?.now, path);
  };
  const refuse: Refuse = (path, why) => {
    throw blame(files, path, why);
  };
  const raws = lesson.render?.(read) ?? [read(lesson.files[0].name)];
  for (const file of files) keepIdentity(file, refuse);
  for (const file of files) keepToEditable(file);
  const objects = raws.map((raw) => validated(raw, { cluster, previous: previousOf(raw, applied) }, refuse));
  return { objects, idle: files.flatMap(idleEdits) };
}
