import { LOCKFILE, type LockInstall } from "../../../shared/team.ts";
import { count } from "../../../shared/wording.ts";
import { refKey } from "../../../shared/workspace.ts";
import { installFromLockfile } from "../../engine/api/install-locked.ts";
import { writeLockfile } from "../../engine/api/lock.ts";
import { journalRefusals } from "../../engine/state/journal/journal.ts";
import { type GlobalOptions, suggestion, workspaceOf } from "../invocation.ts";
import { columns, section } from "../output/layout.ts";
import { type Line, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { accessOf, type NetworkOptions } from "../source.ts";

export async function lock(options: GlobalOptions): Promise<Report> {
  const report = await writeLockfile(workspaceOf(options));
  const { added, changed, unchanged, notInstalled, withoutOrigin } = report;
  const total = count(added.length + changed.length + unchanged.length, "extension");
  return {
    json: report,
    lines: () => [
      [styled("green", "Locked"), ` ${total} in ${LOCKFILE}.`],
      ...section("Added", added),
      ...section("Changed", changed),
      ...section("Kept, although not installed here", notInstalled),
      ...section("With no origin that a teammate can reach, so commit the folder", withoutOrigin),
    ],
  };
}

export function restoredLines(report: LockInstall, options: GlobalOptions): Line[] {
  const { restored, unchanged } = report;
  const rows = restored.map(({ id, from, trash }) => [
    id,
    styled("dim", `from the ${from}${trash ? "; the other version is in the trash" : ""}`),
  ]);
  const next = [...restored, ...unchanged].find(({ status }) => status !== "enabled");
  const advice: Line[] = next
    ? [`A lockfile approves nothing. Start with: ${suggestion(options, "enable", refKey(next))}`]
    : [];
  const guards = restored.filter(({ status }) => status !== "disabled").length;
  const switches = guards > 0 ? `disabled but for ${guards} with approved hooks` : "disabled";
  const summary = `${count(restored.length, "extension")}, ${switches}. Already there: ${unchanged.length}.`;
  return [[styled("green", "Restored "), summary], ...columns(rows), ...advice];
}

export function installLocked(options: NetworkOptions & { force?: boolean }): Promise<Report> {
  const workspace = workspaceOf(options);
  return journalRefusals(workspace, "install", async () => {
    const report = await installFromLockfile(workspace, accessOf(options), options.force);
    return {
      json: { extensions: [...report.restored, ...report.unchanged] },
      lines: () => restoredLines(report, options),
    };
  });
}
