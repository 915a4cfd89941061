import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { remember } from "./remember";
import styles from "./tour.module.css";

const SEEN_COOKIE = "podfit-tour=seen";

/** `about` is the `data-tour` of the part to outline. A step whose part is not on screen is left out. */
const STEPS = [
  {
    about: "causes",
    title: "What is wrong, worst first",
    text: "Workloads that share a cause are counted together, beside the first fix. Choose a cause to see only its rows.",
  },
  {
    about: "grid",
    title: "Where each workload can run",
    text: "A row is a workload and a column a pool of nodes, with its taints and load on top. Green shows the share of nodes that fit. The outlined cell is the intended pool: start there. Arrow keys move, and Enter explains.",
  },
  {
    about: "list",
    title: "Where each workload can run",
    text: "Under each workload is one tile for each pool of nodes. Green fits, and the outlined tile is the intended pool. Tap a workload for the reason and the fix.",
  },
  {
    about: "marks",
    title: "What is in the way",
    text: "Each small picture is one kind of obstacle, and a pool can have several. The drop is a taint: a mark on nodes that keeps out every pod without a matching toleration. Dots are replicas that run there now.",
  },
  {
    about: "panel",
    title: "Why, and what to change",
    text: "What the pod asks beside what the nodes have, and fixes that were checked first. podfit only reads: you copy the fix and run it.",
  },
  {
    about: "views",
    title: "Running pods too",
    text: "Misplaced lists pods that strayed from their pool, and All shows where anything could go. The address holds your view, so you can send it.",
  },
  {
    about: "pages",
    title: "Before you deploy",
    text: "Check a manifest against this cluster, decode a scheduler message, or take a short lesson.",
  },
];

type Step = (typeof STEPS)[number];

function partOf({ about }: Step): Element | null {
  return document.querySelector(`[data-tour=${about}]`);
}

function TourCard({ onEnd }: { onEnd: () => void }): ReactNode {
  const [steps] = useState(() => STEPS.filter(partOf));
  const [index, setIndex] = useState(0);
  const step = steps[index];
  const isLast = index === steps.length - 1;

  useEffect(() => {
    const part = step && partOf(step);
    part?.scrollIntoView({ block: "nearest" });
    part?.setAttribute("data-toured", "");
    return () => part?.removeAttribute("data-toured");
  }, [step]);

  return (
    <div role="dialog" aria-label="Tour" className={styles.card} onKeyDown={({ key }) => key === "Escape" && onEnd()}>
      <div aria-live="polite">
        <h2>{step?.title}</h2>
        <p>{step?.text}</p>
      </div>
      <div className={styles.controls}>
        <span>
          {index + 1} of {steps.length}
        </span>
        <Button variant="ghost" size="sm" onClick={onEnd}>
          Close
        </Button>
        <Button autoFocus variant="primary" size="sm" onClick={isLast ? onEnd : () => setIndex(index + 1)}>
          {isLast ? "Done" : "Next"}
        </Button>
      </div>
    </div>
  );
}

/** It is offered on the first visit, and can be started at any time. The page stays usable throughout. */
export function Tour(): ReactNode {
  const [isOffered, setOffered] = useState(() => !document.cookie.includes(SEEN_COOKIE));
  const [isTaken, setTaken] = useState(false);
  const button = useRef<HTMLButtonElement>(null);

  function answer(take: boolean): void {
    remember(SEEN_COOKIE);
    setOffered(false);
    setTaken(take);
    if (!take) button.current?.focus();
  }

  return (
    <div className={styles.tour} data-offered={isOffered}>
      <Button ref={button} variant="ghost" size="sm" onClick={() => answer(true)}>
        {isOffered ? "New here? Take the tour" : "Tour"}
      </Button>
      {isOffered && <IconButton icon="close" size="sm" label="No tour, thanks" onClick={() => answer(false)} />}
      {isTaken && <TourCard onEnd={() => answer(false)} />}
    </div>
  );
}
