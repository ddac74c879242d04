import { resolve } from "node:path";
import { Context, Data, Effect, Semaphore } from "effect";
import type { ContentPart, FileWish, ShellOptions, ShellWish } from "../wire.ts";
import { askHost } from "./host.ts";
import { closed, reasonOf, refusing } from "./unsupported.ts";

class ShellError extends Data.TaggedError("ShellError")<{ message: string; command: unknown }> {}

class SandboxFileSystemError extends Data.TaggedError("SandboxFileSystemError")<{
  message: string;
  path: string;
}> {}

type FileEffect<Value> = Effect.Effect<Value, SandboxFileSystemError>;

interface TreeOptions {
  recursive?: boolean;
  force?: boolean;
}

interface Sandbox {
  id: string;
  driver: string;
  kind: string;
  cwd: string;
}

function service(key: string): Context.Service<unknown, unknown> {
  return Context.Service<unknown>(`@codeworksh/plugin/${key}`);
}

export const ToolProgress = service("tool/progress/ToolProgress");

export const SandboxIO = closed("SandboxIO", {
  Shell: service("sandbox/shell"),
  FileSystem: service("sandbox/filesystem/Service"),
  Current: service("sandbox/io/Current"),
  Mutation: service("sandbox/mutation/Service"),
});

function run(
  command: ShellWish["command"],
  { cwd, env }: ShellOptions = {},
): Effect.Effect<unknown, ShellError> {
  return Effect.tryPromise({
    try: () => askHost({ type: "shell", command, cwd, env }),
    catch: (thrown) => new ShellError({ message: reasonOf(thrown), command }),
  });
}

function onFile<Value>(wish: FileWish): FileEffect<Value> {
  return Effect.tryPromise({
    try: () => askHost<Value>(wish),
    catch: (thrown) => new SandboxFileSystemError({ message: reasonOf(thrown), path: wish.path }),
  });
}

function readBytes(path: string, offset?: number, length?: number): FileEffect<Buffer> {
  const encoded = onFile<string>({ type: "file", action: "read", path, offset, length });
  return Effect.map(encoded, (bytes) => Buffer.from(bytes, "base64"));
}

function writeFile(path: string, content: string | Uint8Array): FileEffect<void> {
  const bytes = Buffer.from(content).toString("base64");
  return onFile({ type: "file", action: "write", path, bytes });
}

function stat(path: string): FileEffect<object> {
  const stats = onFile<{ mtime: number }>({ type: "file", action: "stat", path });
  return Effect.map(stats, (found) => ({ ...found, mtime: new Date(found.mtime) }));
}

function changeTree(action: "mkdir" | "rm", path: string, given?: TreeOptions): FileEffect<void> {
  const { recursive = false, force = false } = given ?? {};
  return onFile({ type: "file", action, path, recursive, force });
}

function fileSystem(): object {
  const methods = {
    readFile: (path: string) => Effect.map(readBytes(path), String),
    readFileBuffer: (path: string) => readBytes(path),
    readBytes,
    writeFile,
    stat,
    readdir: (path: string) => onFile({ type: "file", action: "readdir", path }),
    exists: (path: string) => onFile({ type: "file", action: "exists", path }),
    realpath: (path: string) => onFile({ type: "file", action: "realpath", path }),
    mkdir: (path: string, options?: TreeOptions) => changeTree("mkdir", path, options),
    rm: (path: string, options?: TreeOptions) => changeTree("rm", path, options),
  };
  return refusing(methods, "SandboxIO.FileSystem", ["scanLines"]);
}

function mutation(cwd: string): object {
  const queues = new Map<string, Semaphore.Semaphore>();
  return {
    withFile(path: string, work: Effect.Effect<unknown>): Effect.Effect<unknown> {
      const file = resolve(cwd, path);
      const queue = queues.get(file) ?? Semaphore.makeUnsafe(1);
      queues.set(file, queue);
      return queue.withPermits(1)(work);
    },
  };
}

function report({ content = [] }: { content?: ContentPart[] }): Effect.Effect<void> {
  const message = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
  return Effect.ignore(Effect.tryPromise(() => askHost({ type: "progress", message })));
}

/** Everything that a setup, a handler or a hook may ask for. */
export function servicesFor(sandbox: Sandbox): Context.Context<unknown> {
  return Context.make(SandboxIO.Current, sandbox).pipe(
    Context.add(SandboxIO.Shell, { exec: run, execArgv: run }),
    Context.add(SandboxIO.FileSystem, fileSystem()),
    Context.add(SandboxIO.Mutation, mutation(sandbox.cwd)),
    Context.add(ToolProgress, { report }),
  );
}
