import { MAX_OUTPUT_CHARACTERS } from "./limits.ts";
import { counted, partOf } from "./output.ts";

const HALF = MAX_OUTPUT_CHARACTERS / 2;

/** Keeps the start and the end of what a command prints, where its cause and its verdict are. */
export class CommandOutput {
  characters = 0;
  #start = "";
  #end = "";

  add(chunk: string): void {
    const room = HALF - this.#start.length;
    this.characters += chunk.length;
    this.#start += chunk.slice(0, room);
    this.#end = (this.#end + chunk.slice(room)).slice(-HALF);
  }

  text(): string {
    const dropped = this.characters - MAX_OUTPUT_CHARACTERS;
    if (dropped <= 0) {
      return this.#start + this.#end;
    }
    const note = `[Cut ${counted(dropped, "character")} here. Send the output to a file to see it all.]`;
    return [partOf(this.#start, 0), note, partOf(this.#end, 0)].join("\n\n");
  }
}
