import { printYaml } from "@/lib/k8s/yaml";
import type { FieldEdit } from "./fields";
import { describing, type Step } from "./steps";

const ROLLBACK_NOTE =
  "The undo rolls the release back by one revision. After a later upgrade, name the revision: `helm history` lists them.";

function previousValue({ path, value, feeds }: FieldEdit): FieldEdit {
  const was = typeof value === "string" && typeof feeds?.was === "object" ? printYaml(feeds.was) : feeds?.was;
  return { path, value: was, feeds: feeds && { ...feeds, was: value } };
}

/** The steps that undo an edit. Most edits carry their own, and for the rest they follow from the type. */
export function undoOf(edit: Step): Step[] | undefined {
  switch (edit.type) {
    case "helm-upgrade":
      return edit.undo?.map((step) => describing(step, { notes: [ROLLBACK_NOTE] }));
    case "kustomize":
      return [{ type: edit.type, object: edit.object, edits: edit.edits, list: edit.list, remove: true }];
    case "values-text":
    case "eks-addon": {
      const notes = [
        "The undo sets these values to what the pods had before, even where that was the chart's default.",
      ];
      return [{ ...edit, fields: edit.fields.map(previousValue), notes }];
    }
    default:
      return edit.undo;
  }
}
