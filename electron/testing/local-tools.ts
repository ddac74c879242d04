import { join } from "node:path";
import { stringify } from "smol-toml";
import { approveBoundary } from "../engine/api/decisions/approve.ts";
import { enableExtensions } from "../engine/api/decisions/enable.ts";
import type { Workspace } from "../engine/base/workspace.ts";
import { examine } from "../engine/review/examine.ts";
import { auditedStatuses } from "../engine/runtime/local-tools/states.ts";
import { readLedger } from "../engine/state/ledger.ts";
import { openInstalled } from "../engine/state/workspace/installed.ts";
import { SlotIndex } from "../engine/trust/find.ts";
import { type Files, scratchFolder, writeFiles } from "./scratch.ts";
import { installPackage, open } from "./workspace.ts";

export interface Kit {
  /** By id. `code` becomes `<id>.mjs`, and the rest is written as in PLUGIN.toml. */
  tools: Record<string, { code?: string } & Record<string, unknown>>;
  hooks?: Record<string, Record<string, unknown>>;
  files?: Files;
}

const TOOL = { runtime: "node", argv: [], cwd: "tool_root", availability: "optional" };
const HOOK = {
  subject: "tool_call",
  phase: "before",
  effect: "allow_deny",
  requirement: "optional",
  fallback: "omit",
  timeout_ms: 20_000,
  failure_policy: "fail_closed",
  retry: "never",
  error_visibility: "user",
  blocking_scope: "matched_event",
};

/** The folder of the plugin `team:kit`. A hook calls the tool of its own name, unless it names one. */
export function kitFolder({ tools, hooks = {}, files = {} }: Kit) {
  const source = writeFiles(scratchFolder(), { "dalo.toml": '[source]\nid = "team"\n' });
  const manifest = {
    schema_version: 1,
    plugin: { name: "kit", description: "Tools to test with." },
    tool: Object.entries(tools).map(([id, { code: _, ...fields }]) => {
      return { schema_version: 1, id, entry: `${id}.mjs`, ...TOOL, ...fields };
    }),
    hook: Object.entries(hooks).map(([id, fields]) => {
      return { schema_version: 1, id, tool: id, ...HOOK, ...fields };
    }),
  };
  const scripts = Object.entries(tools).map(([id, { code = "" }]) => [`${id}.mjs`, code]);
  const own = { "PLUGIN.toml": stringify(manifest), ...Object.fromEntries(scripts), ...files };
  return writeFiles(join(source, "plugins/kit"), own);
}

/** Enables it, and approves the boundaries that are named, or else all. */
export async function installKit(workspace: Workspace, kit: Kit | string, only?: string[]) {
  const opened = await open(typeof kit === "string" ? kit : kitFolder(kit));
  const boundaries = examine(opened).boundaries.filter(({ id }) => only?.includes(id) ?? true);
  await installPackage(workspace, opened, {
    digest: opened.snapshot.digest,
    boundaries,
    publishers: [],
  });
}

async function installedKit(workspace: Workspace) {
  const slot = new SlotIndex(workspace, readLedger(workspace)).require("kit");
  return { record: slot.record, opened: await openInstalled(workspace, slot) };
}

export function editKit({ root }: Workspace, files: Files) {
  writeFiles(join(root, ".codeagent/plugins/kit/plugins/kit"), files);
}

export async function enableKit(workspace: Workspace) {
  const { digest } = (await installedKit(workspace)).opened.snapshot;
  await enableExtensions(workspace, [{ name: "kit", digest, boundaries: [], publishers: [] }]);
}

export async function approveInKit(workspace: Workspace, id: string, failOpen = false) {
  const { boundaries } = examine((await installedKit(workspace)).opened);
  const { hash } = boundaries.find((each) => each.id === id)!;
  await approveBoundary(workspace, "kit", { id, hash, failOpen });
}

export async function kitStates(workspace: Workspace) {
  const { opened, record } = await installedKit(workspace);
  const { tools, hooks } = await auditedStatuses(workspace, opened, record);
  return [...tools, ...hooks].map(({ state }) => state);
}
