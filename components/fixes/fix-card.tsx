import { type ReactNode, useState } from "react";
import { ReleaseWorkloads } from "@/components/release/release-workloads";
import { CodeBlock } from "@/components/ui/code-block";
import { CopyButton } from "@/components/ui/copy-button";
import { Tabs } from "@/components/ui/tabs";
import type { Fix } from "@/lib/fix/fix";
import { Caution } from "./caution";
import { rememberCopy } from "./copied/store";
import styles from "./fix.module.css";
import { FixFacts } from "./fix-facts";
import { type FixForm, formsOf, outline, withoutDiffHeader } from "./forms";

interface FixCardProps {
  fix: Fix;
  /** Its copy button is the view's main action. */
  primary?: boolean;
}

interface FormProps extends FixCardProps {
  form: FixForm;
}

/** A patch is a line of JSON, for copying more than for reading. The start of each step shows here. */
function CommandStrip({ fix, form, primary }: FormProps): ReactNode {
  return (
    <div className={styles.strip}>
      <code>{outline(form.text)}</code>
      <CopyButton
        text={form.text}
        label="Copy command"
        variant={primary ? "primary" : "secondary"}
        onCopy={() => rememberCopy(fix, form)}
      />
      <Caution text={form.warning} />
    </div>
  );
}

function Form({ fix, form, primary }: FormProps): ReactNode {
  const { caption, language, text, warning } = form;
  const code = language === "diff" ? withoutDiffHeader(text) : text;
  return (
    <CodeBlock
      title={caption}
      language={language}
      code={code}
      copy={text}
      primary={primary}
      note={warning && <Caution text={warning} />}
      onCopy={() => rememberCopy(fix, form)}
    />
  );
}

/** A fix in each of its forms, with what it achieves and costs. The title is the caller's to set. */
export function FixCard({ fix, primary }: FixCardProps): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const forms = formsOf(fix);
  const edit = forms.find(({ language }) => language === "diff") ?? forms.find(({ label }) => label === "YAML");
  const strip = edit && forms.find(({ label }) => label === "Command");
  const tabs = (edit ? [edit, ...forms.filter((form) => form !== edit)] : forms).map((form) => ({
    id: form.label,
    label: form.label,
    content: <Form fix={fix} form={form} primary={primary && !strip} />,
  }));
  // A live update may take the chosen form away.
  const shown = tabs.find(({ id }) => id === chosen) ?? tabs[0];
  return (
    <div className={styles.card}>
      {strip && <CommandStrip fix={fix} form={strip} primary={primary} />}
      {fix.release && <ReleaseWorkloads release={fix.release} />}
      {shown && tabs.length > 1 ? (
        <Tabs label="Forms of this fix" tabs={tabs} value={shown.id} onChange={setChosen} />
      ) : (
        shown?.content
      )}
      <FixFacts fix={fix} />
    </div>
  );
}
