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

async function helpLines(...args: string[]): Promise<string[]> {
  let shown = "";
  const program = (await createProgram(args)).configureOutput({
    writeOut: (text) => (shown = text),
  });
  await expect(program.parseAsync(args, { from: "user" })).rejects.toMatchObject({ exitCode: 0 });
  const lines = shown.split("\n");
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
  return lines;
}

test("the help leads with ten commands that parse, and fits a screen", async () => {
  const lines = await helpLines("--help");
  const start = lines.indexOf("Everyday commands:") + 1;
  const daily = lines.slice(start, lines.indexOf("", start));
  expect([daily.length, lines.length < 30]).toEqual([10, true]);
  for (const row of daily) {
    const line = `plugseal ${row.trim().split("  ")[0]}`;
    expect(line).toContain(await chosenBy(line));
  }
});

test("the help for all describes each command once", async () => {
  const rows = (await helpLines("--help", "--all")).filter((line) =>
    /^ {2}[a-z]+ {2,}\S/.test(line),
  );
  const names = (await createProgram([])).commands.map((command) => command.name());
  expect(rows.map((row) => row.trim().split(" ")[0]).sort()).toEqual(names.sort());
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
