import { createInterface } from "node:readline";
import { Refusal } from "../../shared/failure.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";

export async function promptForSecret(label: string): Promise<string> {
  // With no output, readline still edits the line, and echoes none of it.
  const terminal = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  process.stderr.write(`${revealOnOneLine(label)} (hidden): `);
  const lines: string[] = [];
  await new Promise((resolve) => {
    terminal.once("close", resolve);
    terminal.on("line", (line) => {
      lines.push(line);
      // The rest of a paste arrives in the same turn.
      setImmediate(resolve);
    });
  });
  const [value, ...rest] = [...lines];
  const unfinished = terminal.line;
  terminal.close();
  process.stderr.write("\n");
  if (value === undefined) {
    throw new Refusal("cancelled", "You entered nothing.", "Nothing was changed.");
  }
  if ([...rest, unfinished].some((line) => line !== "")) {
    const hint = "Give a value of several lines on standard input, as with `< file`.";
    throw new Refusal("invalid-input", "The prompt takes one line. Nothing was saved.", hint);
  }
  return value;
}
