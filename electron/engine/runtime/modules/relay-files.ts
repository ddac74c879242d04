import { existsSync, lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../../../../shared/failure.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Policy } from "../../trust/policy/policy.ts";
import { prepareOnPath, shownPath, type Target } from "../tools/confine.ts";
import { existing, readBytes, writeText } from "../tools/text-file.ts";
import type { Relayed } from "./relayed.ts";
import type { FileWish } from "./wire.ts";

const CHANGES = new Set<FileWish["action"]>(["write", "mkdir", "rm"]);

function* below(folder: string): Generator<string> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    yield path;
    if (entry.isDirectory()) {
      yield* below(path);
    }
  }
}

/** The yes to a folder covers what is in it, unless something there is protected or ruled apart. */
function assertRemovable({ path, root, fence }: Target, policy: Policy): void {
  const { rule } = policy.decide({ type: "edit", path });
  for (const inside of below(path)) {
    const own = policy.decide({ type: "edit", path: inside });
    const isCovered = own.verdict === "allow" || isDeepStrictEqual(own.rule, rule);
    if (fence(inside) !== undefined || !isCovered) {
      const message = `${shownPath(root, inside)} may not be removed along with its folder.`;
      throw new Refusal("denied", message, "Ask the user to remove it.");
    }
  }
}

function remove(
  { path: given, recursive, force }: FileWish & { recursive: boolean; force: boolean },
  target: Target,
  policy: Policy,
): void {
  const { path, root } = target;
  // What was decided is where a link leads, which is not what its removal means.
  const isLink = lstatSync(resolve(root, given), { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink || path === root) {
    const message = `${given} is a link or the workspace itself, and is not removed.`;
    throw new Refusal("denied", message, "Ask the user to remove it.");
  }
  if (force && !existsSync(path)) {
    return;
  }
  if (!existing(path).isDirectory()) {
    rmSync(path);
  } else if (recursive) {
    assertRemovable(target, policy);
    rmSync(path, { recursive });
  } else {
    rmdirSync(path);
  }
}

function statOf(path: string): object {
  const stats = existing(path);
  const { size, mtimeMs: mtime } = stats;
  return { isFile: stats.isFile(), isDirectory: stats.isDirectory(), size, mtime };
}

function work(wish: FileWish, target: Target, policy: Policy): unknown {
  const { path, fence } = target;
  switch (wish.action) {
    case "read":
      return readBytes(path, wish.offset, wish.length).toString("base64");
    case "write":
      return writeText(path, Buffer.from(wish.bytes, "base64"));
    case "stat":
      return statOf(path);
    case "readdir":
      return readdirSync(path).filter((name) => fence(join(path, name)) === undefined);
    case "exists":
      return existsSync(path);
    case "realpath":
      return existing(path) && path;
    case "mkdir":
      return void mkdirSync(path, { recursive: wish.recursive });
    case "rm":
      return remove(wish, target, policy);
  }
}

/** Confined to the workspace and kept from protected places, as the built-in file tools are. */
export function prepareFile(wish: FileWish, caller: Workspace, policy: Policy): Relayed {
  const { action, path } = wish;
  if (typeof path !== "string" || path.includes("\0")) {
    throw new Refusal("invalid-input", `${action} was not given a path.`, "Give it one, as text.");
  }
  const isChange = CHANGES.has(action);
  const prepared = prepareOnPath(path, caller, isChange ? "edit" : "read", (target) =>
    work(wish, target, policy),
  );
  const content = action === "write" ? Buffer.from(wish.bytes, "base64").toString() : undefined;
  const input = content === undefined ? { path } : { path, content };
  return {
    tool: isChange ? "write" : "read",
    input,
    operation: prepared.operation,
    detail: () => `${action} ${JSON.stringify(input, null, 2)}`,
    async run(signal?: AbortSignal): Promise<unknown> {
      signal?.throwIfAborted();
      return prepared.run(signal);
    },
  };
}
