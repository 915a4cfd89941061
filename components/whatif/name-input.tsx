import { type ReactNode, useId } from "react";
import { TextInput } from "@/components/ui/field";

const MOST_SUGGESTED = 100;

interface NameInputProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  /** `note` is shown beside a name. */
  names?: readonly { name: string; note?: string }[];
  placeholder?: string;
  required?: boolean;
}

/** A field for one word, which suggests names as one types, however many there are. */
export function NameInput({ names = [], onChange, ...input }: NameInputProps): ReactNode {
  const id = useId();
  const typed = input.value.toLowerCase();
  const matching = names.filter(({ name, note = "" }) => `${name} ${note}`.toLowerCase().includes(typed));
  return (
    <>
      <TextInput {...input} list={id} onChange={({ target }) => onChange(target.value.trim())} />
      <datalist id={id}>
        {matching.slice(0, MOST_SUGGESTED).map(({ name, note }) => (
          <option key={name} value={name} label={note} />
        ))}
      </datalist>
    </>
  );
}
