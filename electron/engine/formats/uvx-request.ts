import type { PythonTool } from "../../../shared/packages.ts";

const CHANGES_NOTHING =
  /^(?:-[qvnU]+|--(?:quiet|verbose|isolated|refresh|upgrade|reinstall|no-cache|no-progress|no-env-file|no-build))$/;
const WITH_VALUE = /^(--from|--with|-w|--python|-p)(?:=(.*))?$/s;
/** Anything else could be the path of a package's own program, which uv would start. */
const PYTHON_VERSION = /^(?:python|cpython@?)?[<>=~!]*\d[\d.,<>=~!]*$/;
/** To uv, a comma begins another requirement unless it is among extras or versions. */
const NEXT_REQUIREMENT = /,(?![^[]{0,200}\]|\s*[<>=~!])/;

/** Where the tool's arguments begin, for `uvx` and `uv tool run`. */
export function uvxArgumentsAt(program: string, args: string[], from: number): number | undefined {
  if (program === "uv" && args[from] === "tool" && args[from + 1] === "run") {
    return from + 2;
  }
  return program === "uvx" ? from : undefined;
}

/** The reason in words where Plugseal cannot tell what uv would install. */
export function pythonToolOf(args: string[], from: number): PythonTool | string {
  const also: string[] = [];
  let named: Pick<PythonTool, "spec" | "index"> | undefined;
  let python: string | undefined;
  for (let index = from; index < args.length; index += 1) {
    const word = args[index] ?? "";
    const [, option, attached] = WITH_VALUE.exec(word) ?? [];
    if (!word.startsWith("-")) {
      const what = named ? { ...named, program: word } : { spec: word, index };
      return args.slice(from, index + 1).some((each) => each.includes("${"))
        ? "A variable decides which package it runs."
        : { ...what, also, python, runnerArguments: index + 1 };
    }
    if (option === undefined) {
      if (!CHANGES_NOTHING.test(word)) {
        return `Plugseal cannot do what the option ${word.split("=")[0]} asks for.`;
      }
      continue;
    }
    index += attached === undefined ? 1 : 0;
    const value = attached ?? args[index] ?? "";
    if (option === "--from") {
      named = { spec: value, index };
    } else if (option === "--with" || option === "-w") {
      also.push(...value.split(NEXT_REQUIREMENT));
    } else if (PYTHON_VERSION.test(value)) {
      python = value;
    } else {
      return "It chooses a Python by something other than its version.";
    }
  }
  return "It names no package.";
}
