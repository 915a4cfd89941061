import { useRouter } from "next/navigation";
import { type Opening, openFiles, openSource } from "@/components/data/source-actions";
import { statusFeed } from "@/components/data/status-feed";
import { pastedText } from "@/components/decoder/pasted-text";
import { hasData } from "@/lib/server/session/status";
import { contextAddress, DEMO, HOME } from "@/lib/server/source-address";
import { textOf } from "./dropped-files";
import { useAsk, useTask } from "./tasks";
import { isKubectlText, isObjectText } from "./text-kind";

export interface Sources {
  demo(): void;
  home(): void;
  context(name: string): void;
  chooseFiles(opening: Opening): void;
  drop(files: Promise<File[]>): void;
  /** A paste is often an accident, so it never leaves a cluster without asking. Text of no use to podfit is ignored. */
  paste(files: File[], text: string): void;
}

const LARGEST_MESSAGE_BYTES = 200_000;

function shownSource(): { type: string; name: string } | undefined {
  const { status } = statusFeed;
  return status && hasData(status) ? status : undefined;
}

async function kubectlTextIn([file, ...others]: File[]): Promise<string | undefined> {
  const text = file && others.length === 0 && file.size <= LARGEST_MESSAGE_BYTES ? await textOf(file) : "";
  return isKubectlText(text) ? text : undefined;
}

/** Every way to open another source. */
export function useSources(): Sources {
  const run = useTask();
  const ask = useAsk();
  const router = useRouter();

  function decode(text: string): void {
    pastedText.write(text);
    router.push("/decode");
  }

  function open(files: File[], opening: Opening): void {
    run("Opening the files", async () => {
      const text = await kubectlTextIn(files);
      return text ? decode(text) : openFiles(files, opening);
    });
  }

  function offer(files: File[], what: string): void {
    const shown = shownSource();
    const add = { label: "Add to the open files", choose: () => open(files, "add") };
    const replace = { label: "Open instead", choose: () => open(files, "open") };
    if (!shown) open(files, "open");
    else if (shown.type === "files")
      ask({ text: `Read ${what} together with ${shown.name}?`, answers: [add, replace] });
    else ask({ text: `Open ${what} in place of ${shown.name}?`, answers: [replace] });
  }

  return {
    demo: () => openSource(DEMO),
    home: () => openSource(HOME),
    context: (name) => openSource(contextAddress(name)),
    chooseFiles(opening) {
      const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
      input.onchange = () => open([...(input.files ?? [])], opening);
      input.click();
    },
    async drop(dropped) {
      const files = await dropped.catch((error: unknown) => run("Opening the files", () => Promise.reject(error)));
      if (!files) return;
      if (shownSource()?.type !== "files" || (await kubectlTextIn(files))) open(files, "open");
      else offer(files, files.length === 1 ? `${files[0]?.name}` : `these ${files.length} files`);
    },
    paste(files, text) {
      const toDecoder = { label: "Decode it", choose: () => decode(text) };
      if (files.length > 0) offer(files, "what you pasted");
      else if (isObjectText(text)) offer([new File([text], "pasted text")], "what you pasted");
      else if (!isKubectlText(text)) return;
      else if (shownSource()) ask({ text: "You pasted output of kubectl.", answers: [toDecoder] });
      else decode(text);
    },
  };
}
