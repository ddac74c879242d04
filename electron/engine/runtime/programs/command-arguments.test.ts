import { expect, test } from "vitest";
import type { ProgramCommand } from "../../../../shared/program.ts";
import { commandWords, wordsOfInput } from "./command-arguments.ts";

const scale: ProgramCommand = {
  kind: "program-command",
  name: "scale",
  handler: "cmd_scale",
  description: "Scales.",
  aliases: [],
  hidden: false,
  args: [
    { name: "n", required: true, type: "number" },
    { name: "by", required: true, type: "integer", default: "2" },
    { name: "unit", required: false, type: "string" },
    { name: "round", required: false, type: "boolean" },
  ],
};

async function named(input: Record<string, unknown>) {
  return commandWords(scale, await wordsOfInput(scale, input));
}

test("defaults are filled in, and further words are passed on", async () => {
  expect(commandWords(scale, ["-1.5"])).toEqual(["-1.5", "2"]);
  expect(commandWords(scale, ["1", "3", "", "true", "x"])).toEqual(["1", "3", "", "true", "x"]);
  expect(await named({ n: 1, unit: "kg", round: false, more_words: ["x"] })).toEqual([
    "1",
    "2",
    "kg",
    "false",
    "x",
  ]);
});

test.each([
  [[], /needs its argument .n./],
  [["one"], /needs a number for .n./],
  [["1", "1.5"], /needs a whole number for .by./],
  [["1", "2", "kg", "yes"], /needs true or false for .round./],
])("the words %j are refused", (words, message) => {
  expect(() => commandWords(scale, words)).toThrow(message);
});

test.each([
  [{}, /Tool arguments do not match schema: .n. is missing/],
  [{ n: "1" }, /.n. must be number/],
  [{ n: 1, colour: "red" }, /There is no field .colour./],
  [{ n: 1, round: true }, /needs .unit. when a later argument is given/],
])("the input %j is refused", async (input, message) => {
  await expect(named(input)).rejects.toThrow(message);
});
