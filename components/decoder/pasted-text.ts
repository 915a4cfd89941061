import { tabText } from "@/components/ui/tab-text";

/** The text to decode. */
export const pastedText = tabText("podfit:decode");
