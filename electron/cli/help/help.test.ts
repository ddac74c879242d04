import { type Command, CommanderError } from "commander";
import { expect, test } from "vitest";
import { splitCommand } from "../../engine/trust/policy/shell-command.ts";
import { createProgram } from "../program.ts";
import { examplesOf, wordsOf } from "./examples.ts";
import { misuse } from "./misuse.ts";

const HASH = "0".repeat(64);

function descendantsOf(command: Command): Command[] {
  return command.commands.flatMap((member) => [member, ...descendantsOf(member)]);
}

/** The real program, except that a command only tells that it was chosen. */
async function idleProgram(args: string[], onChosen?: (name: string) => void): Promise<Command> {
  const program = await createProgram(args);
  return program.hook("preSubcommand", () => {
    for (const command of descendantsOf(program)) {
      if (command.commands.length === 0 || command.name() === "hook") {
        command.action(() => onChosen?.(wordsOf(command).join(" ")));
      }
    }
  });
}

async function allCommands(): Promise<Command[]> {
  // The verbs of `plugin` are declared only once it is chosen.
  const program = await idleProgram([]);
  await program.parseAsync(["plugin", "list"], { from: "user" });
  return descendantsOf(program);
}

async function chosenBy(line: string): Promise<string | undefined> {
  const [[, ...args] = []] = splitCommand(line.replace(/<\w+>/g, HASH).replace(/ < .*/, "")).parts;
  let chosen: string | undefined;
  const program = await idleProgram(args, (name) => {
    chosen = name;
  });
  await program.parseAsync(args, { from: "user" });
  return chosen;
}

async function complaintAbout(...args: string[]): Promise<string> {
  const program = await idleProgram(args);
  const error = await program.parseAsync(args, { from: "user" }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(CommanderError);
  const { message, hint } = misuse(program, error);
  return `${message} ${hint}`;
}

test("every command has examples, and each of them parses as that command", async () => {
  for (const command of await allCommands()) {
    const name = wordsOf(command).join(" ");
    const examples = examplesOf(command);
    expect(examples, name).not.toEqual([]);
    for (const example of examples) {
      expect(`${await chosenBy(example)} `, example).toMatch(new RegExp(`^${name} `));
      expect(command.helpInformation()).toContain(example);
    }
  }
});

test("the overview names each command once, fits a screen, and its examples parse", async () => {
  const program = await createProgram([]);
  const lines = program.helpInformation().split("\n");
  const topics = lines.filter((line) => /^ {2}[A-Z]/.test(line));
  const named = topics.flatMap((line) => line.trim().split(/,? +/).slice(1));
  expect(named.sort()).toEqual(program.commands.map((command) => command.name()).sort());
  expect(lines.length).toBeLessThan(36);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);

  const examples = lines.filter((line) => line.startsWith("  plugseal "));
  expect(examples).not.toEqual([]);
  for (const example of examples) {
    const [line = ""] = example.trim().split("  ");
    expect(line).toContain(await chosenBy(line));
  }
});

test.each([
  [["instal"], "Unknown command 'instal'. Did you mean install? Run `plugseal --help`."],
  [["uninstall", "tidy"], "Did you mean remove?"],
  [["show"], "Run `plugseal show --help`. For example: plugseal show release-review"],
  [["trash", "recover"], "Run `plugseal trash recover --help`."],
  [["trash", "undo"], "plugseal trash takes one of: list, recover"],
  [["list", "--enable"], "Unknown option '--enable'. Did you mean --enabled?"],
])("%j is answered with its cause and where to look", async (args, complaint) => {
  expect(await complaintAbout(...args)).toContain(complaint);
});
