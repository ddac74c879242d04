import { posix } from "node:path";
import { localToolsOf } from "../../../../shared/declared-tools.ts";
import type { Failure } from "../../../../shared/failure.ts";
import type { ToolStatus } from "../../../../shared/local-tool.ts";
import type { Finding } from "../../../../shared/review.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Package } from "../../formats/package.ts";
import { examine } from "../../review/examine.ts";
import { readLedger } from "../../state/ledger.ts";
import { openInstalled } from "../../state/workspace/installed.ts";
import { findSlots, type Slot } from "../../state/workspace/slots.ts";
import { SlotIndex } from "../../trust/find.ts";
import { auditedStatuses, type LocalStatuses } from "./states.ts";

export interface Inspected extends LocalStatuses {
  opened: Package;
}

export interface Survey extends LocalStatuses {
  unreadable: { extension: string; error: Failure }[];
}

export interface ToolAudit {
  /** The contract's, by their paths in the package. */
  files: { path: string; size: number; sha256: string; executable: boolean }[];
  findings: Finding[];
}

async function inspect(workspace: Workspace, slot: Slot): Promise<Inspected> {
  const opened = await openInstalled(workspace, slot);
  if (localToolsOf(opened.extension).length === 0) {
    return { opened, tools: [], hooks: [] };
  }
  return { opened, ...(await auditedStatuses(workspace, opened, slot.record)) };
}

export function inspectNamed(workspace: Workspace, name: string): Promise<Inspected> {
  return inspect(workspace, new SlotIndex(workspace, readLedger(workspace)).require(name));
}

/** Of one plugin, or of all. One that cannot be read does not hide the others. */
export async function surveyTools(workspace: Workspace, name?: string): Promise<Survey> {
  if (name !== undefined) {
    const { tools, hooks } = await inspectNamed(workspace, name);
    return { tools, hooks, unreadable: [] };
  }
  const survey: Survey = { tools: [], hooks: [], unreadable: [] };
  const slots = findSlots(workspace, readLedger(workspace));
  for (const slot of slots.filter(({ kind }) => kind === "plugin")) {
    try {
      const { tools, hooks } = await inspect(workspace, slot);
      survey.tools.push(...tools);
      survey.hooks.push(...hooks);
    } catch (error) {
      survey.unreadable.push({ extension: refKey(slot), error: expectedFailure(error) });
    }
  }
  return survey;
}

/** Runs nothing. */
export function auditOf(opened: Package, { tool }: ToolStatus): ToolAudit {
  const paths = new Set([tool.entry, ...tool.files].map((path) => posix.join(tool.root, path)));
  const files = [...opened.snapshot.files.values()].filter(({ path }) => paths.has(path));
  return {
    files: files.map(({ bytes, ...file }) => ({ ...file, size: bytes.length })),
    findings: examine(opened).findings.filter(({ file }) => paths.has(file)),
  };
}
