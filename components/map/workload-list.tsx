import { type ReactNode, useState } from "react";
import { useQuery } from "@/components/data/use-query";
import { Button } from "@/components/ui/button";
import { TextInput } from "@/components/ui/field";
import { Muted } from "@/components/ui/layout";
import { Popover } from "@/components/ui/popover";
import { Skeleton } from "@/components/ui/skeleton";
import { chooseWorkload } from "./address";
import styles from "./side.module.css";

interface WorkloadListProps {
  search?: string;
  onChosen?: () => void;
}

/** Waiting workloads come first. */
export function WorkloadList({ search = "", onChosen }: WorkloadListProps): ReactNode {
  const { data, error, loading } = useQuery("mapWorkloads", { search });
  if (!data) return error ? <Muted>{error}</Muted> : <Skeleton lines={4} label="Listing the workloads" />;
  const { choices, total } = data;
  return (
    <ul className={styles.workloads} aria-label="Workloads" aria-busy={loading}>
      {choices.map(({ row, namespace, name, running, waiting }) => (
        <li key={row}>
          <button
            type="button"
            title={row}
            onClick={() => {
              chooseWorkload(row);
              onChosen?.();
            }}
          >
            <span>
              {name} <small>{namespace}</small>
            </span>
            <small data-tone={waiting > 0 ? "bad" : "neutral"}>
              {waiting > 0 ? `${waiting} waiting` : `${running} running`}
            </small>
          </button>
        </li>
      ))}
      {total === 0 && <li>No workload is found.</li>}
      {total > choices.length && (
        <li>
          <Muted>Search to find the other {(total - choices.length).toLocaleString("en")}.</Muted>
        </li>
      )}
    </ul>
  );
}

export function WorkloadPicker(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [search, setSearch] = useState("");
  const trigger = <Button icon="search">Workload…</Button>;
  return (
    <Popover trigger={trigger} label="Choose a workload" open={isOpen} onOpenChange={setOpen}>
      <div className={styles.picker}>
        <TextInput
          label="Namespace or name"
          type="search"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <WorkloadList search={search} onChosen={() => setOpen(false)} />
      </div>
    </Popover>
  );
}
