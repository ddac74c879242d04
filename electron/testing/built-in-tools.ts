import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import type { BuiltInTool } from "../../shared/extension.ts";
import { openWorkspace } from "../engine/base/workspace.ts";
import { builtInTool } from "../engine/runtime/tools/built-in.ts";
import { type Files, scratchFolder, writeFiles } from "./scratch.ts";
import { refusal } from "./workspace.ts";

/** A workspace with these files, and the means to call the tools in it. */
export function project(files: Files = {}, root: string = scratchFolder()) {
  const workspace = openWorkspace(writeFiles(root, files));
  const prepare = (name: BuiltInTool, input: unknown) =>
    builtInTool(name).prepare(input, workspace);
  const call = async (name: BuiltInTool, input: unknown) => prepare(name, input).run();
  return {
    root,
    prepare,
    call,
    refused: (name: BuiltInTool, input: unknown) => refusal(call(name, input)),
    link(path: string, target: string) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      symlinkSync(target, join(root, path));
    },
  };
}
