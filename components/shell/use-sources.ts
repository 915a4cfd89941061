"use client";

import { useRouter } from "next/navigation";
import { useMemo } from "react";
import { openContext, openDemo, openFiles, openHome } from "@/components/data/source-actions";
import { pastedText } from "@/components/decoder/pasted-text";
import { useTask } from "./tasks";
import { isKubectlText, isObjectText } from "./text-kind";

export interface Sources {
  demo(): void;
  home(): void;
  context(name: string): void;
  files(files: File[] | Promise<File[]>): void;
  chooseFiles(): void;
  text(text: string): void;
}

const LARGEST_MESSAGE_BYTES = 200_000;

/** Every way to look at something else. */
export function useSources(): Sources {
  const run = useTask();
  const router = useRouter();

  return useMemo(() => {
    // Filters, selection and what-if changes name things in the old cluster.
    const open = async (opening: Promise<void>): Promise<void> => {
      await opening;
      window.history.replaceState(null, "", window.location.pathname);
    };
    const decode = async (text: string): Promise<void> => {
      pastedText.write(text);
      router.push("/decode");
    };
    const files = (chosen: File[] | Promise<File[]>): void =>
      run("Opening the files", async () => {
        const given = await chosen;
        const [only] = given.length === 1 ? given : [];
        const text = only && only.size <= LARGEST_MESSAGE_BYTES ? await only.text() : "";
        await (isKubectlText(text) ? decode(text) : open(openFiles(given)));
      });

    return {
      demo: () => run("Opening the demo", () => open(openDemo())),
      home: () => run("Switching back", () => open(openHome())),
      context: (name) => run(`Opening ${name}`, () => open(openContext(name))),
      files,
      chooseFiles() {
        const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
        input.onchange = () => files([...(input.files ?? [])]);
        input.click();
      },
      text: (text) =>
        run("Opening the pasted text", () =>
          isObjectText(text) ? open(openFiles([new File([text], "pasted text")])) : decode(text),
        ),
    };
  }, [run, router]);
}
