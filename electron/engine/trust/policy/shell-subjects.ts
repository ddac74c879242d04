import { posix } from "node:path";
import { quoteWord } from "../../../../shared/command-line.ts";
import { compileGlob, type Glob, hasWildcard, literalPattern } from "./glob.ts";
import { splitCommand } from "./shell-command.ts";
import type { Subject } from "./subjects.ts";

const RUN_THEIR_ARGUMENTS = new Set(
  `builtin busybox command doas env exec find flock ionice nice nohup npx parallel setsid stdbuf
   strace sudo time timeout watch xargs`.split(/\s+/),
);

interface CommandPattern {
  matches: Glob;
  /** Whether it matches from any word on. */
  matchesTail: Glob;
  matchesWhole: boolean;
}

/** `git *` also matches a bare `git`. */
function commandGlob(pattern: string): Glob {
  const glob = compileGlob(pattern);
  return pattern.endsWith(" *") ? (text) => glob(`${text} `) : glob;
}

function partSubject(
  words: string[],
  narrowest: string | undefined,
  compiled: (pattern: string) => CommandPattern,
  opaque: boolean,
): Subject {
  const [program = "", ...rest] = words;
  const name = posix.basename(program).toLowerCase();
  // A word with a space in it must not pass for two.
  const exact = words.map((word) => (/^\S+$/.test(word) ? word : quoteWord(word))).join(" ");
  const plain = words.join(" ");
  const spellings = [exact, plain, [name, ...rest].join(" ")];
  const wraps = RUN_THEIR_ARGUMENTS.has(name);
  return {
    capability: "bash",
    label: /^[\w./-]+$/.test(program) ? `Running ${program}` : "This command",
    narrowest,
    allowedBy(pattern: string): boolean {
      const { matches, matchesWhole } = compiled(pattern);
      return !opaque && (matches(exact) || (matchesWhole && !hasWildcard(pattern)));
    },
    restrictedBy(pattern: string): boolean {
      const { matches, matchesTail, matchesWhole } = compiled(pattern);
      return matchesWhole || spellings.some(matches) || (wraps && matchesTail(plain));
    },
  };
}

/** One subject for each part. A pattern without a wildcard may also name the whole command. */
export function shellSubjects(command: string): { subjects: Subject[]; opaque: boolean } {
  const { parts, opaque } = splitCommand(command);
  const whole = command.trim();
  const patterns = new Map<string, CommandPattern>();

  function compile(pattern: string): CommandPattern {
    const matches = commandGlob(pattern);
    const tails = [commandGlob(`* ${pattern}`), commandGlob(`*/${pattern}`)];
    const matchesTail: Glob = (text) => tails.some((tail) => tail(text));
    const compiled = { matches, matchesTail, matchesWhole: matches(whole) };
    patterns.set(pattern, compiled);
    return compiled;
  }

  const narrowest = opaque || whole === "" ? undefined : literalPattern(whole);
  const subjects = (parts.length === 0 ? [[]] : parts).map((words) =>
    partSubject(words, narrowest, (pattern) => patterns.get(pattern) ?? compile(pattern), opaque),
  );
  return { subjects, opaque };
}
