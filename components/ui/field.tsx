import type { ComponentProps, ReactNode } from "react";
import styles from "./field.module.css";
import { Icon } from "./icon";

interface Labelled {
  label: string;
  /** The label is then for screen readers alone. */
  hideLabel?: boolean;
}

function Field({ label, hideLabel, children }: Labelled & { children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className={styles.field}>
      <span className={hideLabel ? "visually-hidden" : styles.label}>{label}</span>
      {children}
    </label>
  );
}

export function TextInput({ label, hideLabel, ...rest }: Labelled & ComponentProps<"input">): ReactNode {
  return (
    <Field label={label} hideLabel={hideLabel}>
      <input autoComplete="off" spellCheck={false} {...rest} className={styles.control} />
    </Field>
  );
}

export function TextArea({ label, hideLabel, ...rest }: Labelled & ComponentProps<"textarea">): ReactNode {
  return (
    <Field label={label} hideLabel={hideLabel}>
      <textarea spellCheck={false} {...rest} className={styles.control} />
    </Field>
  );
}

interface SelectProps<Value extends string> extends Labelled {
  options: readonly { value: Value; label: string }[];
  value: Value;
  onChange: (value: Value) => void;
}

export function Select<Value extends string>({ options, value, onChange, ...naming }: SelectProps<Value>): ReactNode {
  return (
    <Field {...naming}>
      <span className={styles.select}>
        <select
          className={styles.control}
          aria-label={naming.label}
          value={value}
          onChange={({ target }) => onChange(target.value as Value)}
        >
          {options.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
        <Icon name="chevron-down" />
      </span>
    </Field>
  );
}
