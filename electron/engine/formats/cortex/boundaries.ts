import { quoteWord } from "../../../../shared/command-line.ts";
import type { BoundaryDeclaration } from "../../../../shared/extension.ts";
import type { Program, ProgramHook } from "../../../../shared/program.ts";
import { HOOK_POWERS } from "./hook-types.ts";

function nativeCode({ entry }: Program): BoundaryDeclaration {
  return {
    id: "native-code",
    kind: "native-code",
    summary: "Runs JavaScript that can use files and the network, and start programs.",
    details: [`Loads ${quoteWord(entry)} into a Node process`],
    caveat: "The permissions in its manifest do not limit it.",
    codeIsSealed: true,
    declaration: { entry },
  };
}

function reachOf({ point, pattern }: ProgramHook): string {
  if (!point?.startsWith("tool_")) {
    const narrowed = pattern === undefined ? "" : `, with the tool pattern ${quoteWord(pattern)}`;
    return `On ${point}${narrowed}`;
  }
  const tools = pattern === undefined ? "every tool" : `tools that match ${quoteWord(pattern)}`;
  return `On ${point}, for ${tools}`;
}

function hookBoundaries(program: Program, hook: ProgramHook): BoundaryDeclaration[] {
  const { name, point, handler, priority, pattern } = hook;
  if (point === undefined) {
    return [];
  }
  const where = program.type === "wasm" ? "in the sandbox" : "with the access of its native code";
  return [
    {
      id: `hook:${name}`,
      kind: "hook",
      summary: HOOK_POWERS[point],
      details: [
        `Calls ${handler} of ${quoteWord(program.entry)}, ${where}`,
        `${reachOf(hook)}, at priority ${priority}`,
      ],
      codeIsSealed: true,
      declaration: { point, handler, priority, pattern },
    },
  ];
}

export function boundariesOf(program: Program, hooks: ProgramHook[]): BoundaryDeclaration[] {
  return [
    ...(program.type === "node" ? [nativeCode(program)] : []),
    ...hooks.flatMap((hook) => hookBoundaries(program, hook)),
  ];
}
