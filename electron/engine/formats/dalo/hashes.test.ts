import { expect, test } from "vitest";
import { daloHook, daloTool } from "../../../testing/dalo.ts";
import { snapshotOf } from "../../../testing/scratch.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import { hookHash, packageHash, toolHash } from "./hashes.ts";
import type { ManifestHook, ManifestTool } from "./manifest-schema.ts";

/** For items shorter than 256 bytes, whose length is then one byte among seven zeros. */
function framed(tag: string, order: "big" | "little", items: string[]) {
  const zeros = "\0".repeat(7);
  const parts = items.map((item) => {
    const length = String.fromCharCode(item.length);
    return order === "big" ? `${zeros}${length}${item}` : `${length}${zeros}${item}`;
  });
  return sha256(Buffer.from(`${tag}\0${parts.join("")}`, "latin1"));
}

test("the smallest tool has the known hash", () => {
  const tool = daloTool({ id: "handler", entry: "handler.mjs" }) as ManifestTool;
  expect(toolHash("s:fixture", tool, snapshotOf({ "handler.mjs": "" }).files)).toBe(
    "52d0011a40000893d50e75b3a6195f6bbabb887249b87486221964de0e11f5e1",
  );
});

test("a tool's sets are sorted, and its inputs and arguments keep their order", () => {
  const tool = daloTool({
    entry: "z.py",
    files: ["a.json"],
    runtime: "python",
    runtime_version: ">=3",
    platforms: ["linux", "macos", "linux"],
    inputs: [
      { name: "b", type: "path" },
      { name: "a", type: "boolean", required: false },
    ],
    argv: ["y", "x"],
    env: ["B", "A"],
    capabilities: ["network", "filesystem_read"],
  }) as ManifestTool;
  const { files } = snapshotOf({ "z.py": "z", "a.json": "a" }, ["z.py"]);
  const items = `s:p#tool:detector 1 z.py Python >=3 platform:Macos platform:Linux
    input:b:Path:true input:a:Boolean:false argv:y argv:x cwd:ToolRoot env:A env:B
    capability:FilesystemRead capability:Network availability:Required
    file:a.json:false:${sha256("a")} file:z.py:true:${sha256("z")}`;
  expect(toolHash("s:p", tool, files)).toBe(
    framed("dalo-tool-contract-v1", "big", items.split(/\s+/)),
  );
});

test("a hook's hash is little-endian, and covers its tool's", () => {
  const hook = daloHook({
    requirement: "optional",
    fallback: "omit",
    matcher: { tool_names: ["Write", "Bash"] },
    bindings: [
      { input: "b", field: "session.cwd" },
      { input: "a", field: "tool.name" },
    ],
  }) as ManifestHook;
  const items = `s:p#hook:guard s:p#tool:detector abc 1 ToolCall Before AllowDeny Optional 10000
    FailClosed Never ModelAndUser MatchedEvent Some(Omit) matcher:Bash matcher:Write
    binding:a:tool.name binding:b:session.cwd`;
  expect(hookHash("s:p", hook, "abc")).toBe(
    framed("dalo-hook-contract-v1", "little", items.split(/\s+/)),
  );
});

test("the package's hash covers each path, execute bit and content", () => {
  const zeros = "\0".repeat(7);
  const bytes = `dalo-plugin-package-v1\0${zeros}\x01af\0${zeros}\x02xy${zeros}\x01bf\x01${zeros}\0`;
  expect(packageHash(snapshotOf({ b: "", a: "xy" }, ["b"]).files)).toBe(sha256(bytes));
});
