import { type ReactNode, useMemo } from "react";
import { YamlEditor } from "@/components/editor/yaml-editor";
import { Notice } from "@/components/ui/notice";
import { Code, Prose } from "@/components/ui/prose";
import { Tabs } from "@/components/ui/tabs";
import type { Texts } from "@/lib/features/learn/lesson";
import type { IdleEdit } from "@/lib/features/learn/render";
import type { Fault } from "@/lib/features/learn/sheet";
import styles from "./bench.module.css";

interface FilesProps {
  names: string[];
  texts: Texts;
  open: string;
  fault?: Fault;
  idle: IdleEdit[];
  onOpen(name: string): void;
  onChange(texts: Texts): void;
}

export function Files({ names, texts, open, fault, idle, onOpen, onChange }: FilesProps): ReactNode {
  const marks = useMemo(
    () => (fault?.file === open ? [{ line: fault.line, column: 1, message: fault.message }] : []),
    [fault, open],
  );
  const tabs = names.map((name) => ({
    id: name,
    label: name,
    content: (
      <div className={styles.editor}>
        <YamlEditor
          label={name}
          text={texts[name] ?? ""}
          marks={marks}
          onChange={(text) => text !== texts[name] && onChange({ ...texts, [name]: text })}
        />
      </div>
    ),
  }));
  return (
    <>
      <div className={styles.files}>
        <Tabs label="Files" tabs={tabs} value={open} onChange={onOpen} />
      </div>
      <div role="status" className={styles.remarks}>
        {fault ? (
          <Notice tone="bad" title={`${fault.file}, line ${fault.line}.`} text={fault.message} />
        ) : (
          idle.map(({ file, field, why }) => (
            <Notice key={`${file} ${field}`} tone="warn" title="No effect.">
              <Code>{field}</Code> in {file}: <Prose text={why} />
            </Notice>
          ))
        )}
      </div>
    </>
  );
}
