import type { Layout } from "@/lib/features/matrix/layout";
import type { Selection } from "./selection";
import type { Shown } from "./use-listing";

/** What the matrix takes in each of its forms: the grid, the phone's list and the empty state. */
export interface MatrixProps {
  shown: Shown;
  layout: Layout;
  groupBy?: string;
  onSelect: (selection: Selection) => void;
}
