import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { Refusal } from "../../shared/failure.ts";

/** Standard input. A terminal shows none of it, and stays open for the questions that follow. */
export async function readPaste(what: string): Promise<string> {
  if (!process.stdin.isTTY) {
    return text(process.stdin);
  }
  const terminal = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  process.stderr.write(`Paste ${what}, then press Enter and Ctrl+D (hidden): `);
  const lines: string[] = [];
  const isFinished = await new Promise<boolean>((resolve) => {
    terminal.on("line", (line) => lines.push(line));
    terminal.once("SIGINT", () => resolve(false));
    terminal.once("close", () => resolve(true));
  });
  terminal.close();
  process.stderr.write("\n");
  if (!isFinished) {
    throw new Refusal("cancelled", "You pasted nothing.", "Nothing was changed.");
  }
  return lines.join("\n");
}
