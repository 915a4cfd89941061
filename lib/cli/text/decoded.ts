import type { DecodedMessage, DecodedPhrase } from "@/lib/report/decoder/decode";
import { paragraph, type Screen } from "../terminal-text";

function phraseText({ count, pool, text, meaning }: DecodedPhrase, screen: Screen): string {
  const words = [pool && `${pool}:`, count, text].filter((part) => part !== undefined).join(" ");
  return `${paragraph(screen, "  ", words, "cyan")}\n${paragraph(screen, "    ", meaning)}`;
}

function messageText({ headline, reasons, preemption, notes }: DecodedMessage, screen: Screen): string[] {
  return [
    paragraph(screen, "", headline, "bold"),
    ...reasons.map((phrase) => phraseText(phrase, screen)),
    ...(preemption.length > 0 ? [screen.paint("bold", "Why evicting other pods would not help:")] : []),
    ...preemption.map((phrase) => phraseText(phrase, screen)),
    ...notes.map((note) => paragraph(screen, "", note, "dim")),
  ];
}

export function decodedText(messages: DecodedMessage[], screen: Screen): string {
  return `${messages.flatMap((message) => messageText(message, screen)).join("\n\n")}\n`;
}
