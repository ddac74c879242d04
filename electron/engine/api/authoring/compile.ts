import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { type Problem, Refusal, refuseProblems } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { CompiledProgram } from "../../../../shared/program.ts";
import { problemsIn } from "./diagnostics.ts";
import { withTemporaryFolder } from "./temporary.ts";

export const SOURCE_FOLDER = "src";
const SOURCE = `${SOURCE_FOLDER}/index.ts`;

export interface CompileOptions {
  debug?: boolean;
  signal?: AbortSignal;
}

interface Compiler {
  package: string;
  /** Relative to the package. */
  script: string;
  nodeFlags: string[];
  args(outFolder: string, debug: boolean): string[];
  artifact(outFolder: string): string;
}

interface CompilerOutput {
  succeeded: boolean;
  printed: string;
}

function onlyScript(outFolder: string): string {
  const emitted = readdirSync(outFolder, { recursive: true, encoding: "utf8" });
  const other = emitted.find((name) => /\.[cm]?js$/.test(name) && name !== "index.js");
  if (other !== undefined) {
    const message = `The compiler also made ${other}, and an entrypoint is one file.`;
    const fix = `Move that code into ${SOURCE}, or bundle the entrypoint with a tool of your own.`;
    throw refuseProblems("build-failed", [{ file: SOURCE, message, fix }]);
  }
  return join(outFolder, "index.js");
}

const COMPILERS: Record<CompiledProgram["type"], Compiler> = {
  wasm: {
    package: "assemblyscript",
    script: "bin/asc.js",
    nodeFlags: [
      // Without it the compiler starts a second process, which a cancelled build would leave behind.
      "--enable-source-maps",
      // The compiler is WebAssembly too, and V8 would spend longer optimising it than running it.
      "--liftoff-only",
    ],
    args: (outFolder, debug) => [
      SOURCE,
      ...["--outFile", join(outFolder, "index.wasm")],
      debug ? "--debug" : "--optimize",
      "--noColors",
    ],
    artifact: (outFolder) => join(outFolder, "index.wasm"),
  },
  node: {
    package: "typescript",
    script: "bin/tsc",
    nodeFlags: [],
    args: (outFolder, debug) => [
      ...["--project", "tsconfig.json", "--rootDir", SOURCE_FOLDER, "--outDir", outFolder],
      ...["--noEmit", "false", "--pretty", "false"],
      ...(debug ? ["--inlineSourceMap", "--inlineSources"] : []),
    ],
    artifact: onlyScript,
  },
};

function requireSource(folder: string): void {
  if (!existsSync(join(folder, SOURCE))) {
    const problem: Problem = {
      file: SOURCE,
      message: "It is missing, and Plugseal builds only AssemblyScript and TypeScript.",
      fix: suggest("Build any other language with its own tools, and then check it.", "validate"),
    };
    throw refuseProblems("build-failed", [problem]);
  }
}

function findCompiler(folder: string, compiler: Compiler): string {
  try {
    const manifest = createRequire(join(folder, SOURCE)).resolve(
      `${compiler.package}/package.json`,
    );
    return join(dirname(manifest), compiler.script);
  } catch {
    throw new Refusal(
      "build-failed",
      `The build needs the package ${compiler.package}, which is not installed for ${folder}.`,
      `In that folder, run: npm install --save-dev ${compiler.package}`,
    );
  }
}

async function runNode(args: string[], cwd: string, signal?: AbortSignal): Promise<CompilerOutput> {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1" };
  const child = spawn(process.execPath, args, {
    cwd,
    env,
    signal,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { succeeded: code === 0, printed: `${stdout}${stderr}` };
}

/** Runs the project's own compiler on its source, and returns the program. */
export async function compile(
  folder: string,
  type: CompiledProgram["type"],
  { debug = false, signal }: CompileOptions = {},
): Promise<Uint8Array> {
  const compiler = COMPILERS[type];
  requireSource(folder);
  const script = findCompiler(folder, compiler);
  return withTemporaryFolder(async (outFolder) => {
    const args = [...compiler.nodeFlags, script, ...compiler.args(outFolder, debug)];
    const { succeeded, printed } = await runNode(args, folder, signal);
    if (!succeeded) {
      throw refuseProblems("build-failed", problemsIn(printed, SOURCE));
    }
    return readFileSync(compiler.artifact(outFolder));
  });
}
