import { createHash, type Hash } from "node:crypto";
import type { SnapshotFile } from "../../base/snapshot/snapshot.ts";
import type { ManifestHook, ManifestTool } from "./manifest-schema.ts";
import { type PluginFiles, pathsOf } from "./tool-rules.ts";

type ByteOrder = "BE" | "LE";

// A contract lists these in this order, whatever the manifest's.
const PLATFORMS = ["macos", "linux"] as const;
const CAPABILITIES = ["filesystem_read", "filesystem_write", "subprocess", "network"] as const;

/** dalo hashes a choice by its name in Rust, so `tool_root` as `ToolRoot`. */
function variant(word: string): string {
  return word.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());
}

function byBytes(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

function tagged(tag: string): Hash {
  return createHash("sha256").update(`${tag}\0`);
}

function addItem(hash: Hash, item: string | Uint8Array, order: ByteOrder): void {
  const length = Buffer.alloc(8);
  length[`writeBigUInt64${order}`](BigInt(Buffer.byteLength(item)));
  hash.update(length).update(item);
}

function hashItems(tag: string, order: ByteOrder, items: string[]): string {
  const hash = tagged(tag);
  for (const item of items) {
    addItem(hash, item, order);
  }
  return hash.digest("hex");
}

/** `plugin` is the plugin's identity, such as `company:review`. */
export function toolHash(plugin: string, tool: ManifestTool, files: PluginFiles): string {
  const { platforms = [], inputs = [], env = [], capabilities = [] } = tool;
  const covered = pathsOf(tool)
    .sort(byBytes)
    .map((path) => {
      const { executable, sha256 } = files.get(path) as SnapshotFile;
      return `file:${path}:${executable}:${sha256}`;
    });
  const ownPlatforms = PLATFORMS.filter((each) => platforms.includes(each));
  const ownCapabilities = CAPABILITIES.filter((each) => capabilities.includes(each));
  return hashItems("dalo-tool-contract-v1", "BE", [
    `${plugin}#tool:${tool.id}`,
    String(tool.schema_version),
    tool.entry,
    variant(tool.runtime),
    tool.runtime_version ?? "",
    ...ownPlatforms.map((platform) => `platform:${variant(platform)}`),
    ...inputs.map(
      ({ name, type, required = true }) => `input:${name}:${variant(type)}:${required}`,
    ),
    ...tool.argv.map((argument) => `argv:${argument}`),
    `cwd:${variant(tool.cwd)}`,
    ...env.toSorted(byBytes).map((name) => `env:${name}`),
    ...ownCapabilities.map((capability) => `capability:${variant(capability)}`),
    `availability:${variant(tool.availability)}`,
    ...covered,
  ]);
}

export function hookHash(plugin: string, hook: ManifestHook, hashOfTool: string): string {
  const names = (hook.matcher?.tool_names ?? []).toSorted(byBytes);
  const bindings = (hook.bindings ?? []).toSorted((a, b) => byBytes(a.input, b.input));
  return hashItems("dalo-hook-contract-v1", "LE", [
    `${plugin}#hook:${hook.id}`,
    `${plugin}#tool:${hook.tool}`,
    hashOfTool,
    String(hook.schema_version),
    ...[hook.subject, hook.phase, hook.effect, hook.requirement].map(variant),
    String(hook.timeout_ms),
    ...[hook.failure_policy, hook.retry, hook.error_visibility, hook.blocking_scope].map(variant),
    hook.fallback === undefined ? "None" : `Some(${variant(hook.fallback)})`,
    ...names.map((name) => `matcher:${name}`),
    ...bindings.map(({ input, field }) => `binding:${input}:${field}`),
  ]);
}

/** Of the plugin's folder alone. It says where a package came from, and approves nothing. */
export function packageHash(files: PluginFiles): string {
  const hash = tagged("dalo-plugin-package-v1");
  for (const [path, { executable, bytes }] of [...files].sort(([a], [b]) => byBytes(a, b))) {
    addItem(hash, path, "BE");
    hash.update("f").update(Uint8Array.of(Number(executable)));
    addItem(hash, bytes, "BE");
  }
  return hash.digest("hex");
}
