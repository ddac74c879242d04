import { createInterface } from "node:readline";
import { Refusal } from "../../shared/failure.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import { textOf } from "../engine/base/snapshot/text.ts";
import { MAX_VALUE_BYTES, valueTooLong } from "../engine/state/vault/value.ts";

const MAX_INPUT_BYTES = MAX_VALUE_BYTES + Buffer.byteLength("\ufeff\r\n");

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

/** All of standard input, less a BOM and the one line ending that `echo` or an editor adds. */
export async function readPipedSecret(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_INPUT_BYTES) {
      throw valueTooLong();
    }
  }
  const text = textOf(Buffer.concat(chunks));
  if (text === undefined) {
    const message = "Standard input is not UTF-8 text, or holds a NUL. Nothing was saved.";
    throw new Refusal("invalid-input", message, "Save the value with the UTF-8 encoding.");
  }
  return text.replace(/\r?\n$/, "");
}
