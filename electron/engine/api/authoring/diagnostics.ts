import type { Problem } from "../../../../shared/failure.ts";

const MAX_PROBLEMS = 50;
const MAX_MESSAGE_LENGTH = 2000;
const FIX = "Correct it, and build again.";

/** TypeScript's form: `src/index.ts(3,7): error TS2322: …`. */
const ON_ONE_LINE = /^(?<file>[^(\n]+)\((?<line>\d+),\d+\): error (?<message>.+)/gm;
/** AssemblyScript's form: `ERROR TS2304: …`, an excerpt, and then `└─ in src/index.ts(3,7)`. */
const WITH_EXCERPT =
  /^ERROR (?<message>.+)\n(?: .*\n){0,8}? +└─ in (?<file>[^(\n]+)\((?<line>\d+),/gm;

/** A failed compiler's errors or, if none names a place, all that it said. */
export function problemsIn(printed: string, source: string): Problem[] {
  const lines = printed.replaceAll("\r\n", "\n");
  const matches = [...lines.matchAll(ON_ONE_LINE), ...lines.matchAll(WITH_EXCERPT)];
  if (matches.length === 0) {
    const said = lines.trim().replace(/\s+/g, " ").slice(0, MAX_MESSAGE_LENGTH);
    return [{ file: source, message: `The compiler failed. ${said}`.trim(), fix: FIX }];
  }
  return matches.slice(0, MAX_PROBLEMS).map(({ groups = {} }) => {
    const { file = source, line, message = "" } = groups;
    return { file, line: Number(line), message: message.slice(0, MAX_MESSAGE_LENGTH), fix: FIX };
  });
}
