import { join } from "node:path";
import type { Failure } from "../../../shared/failure.ts";
import { LOCKFILE } from "../../../shared/team.ts";
import { count } from "../../../shared/wording.ts";
import { refKey } from "../../../shared/workspace.ts";
import { type DeclaredInstall, installDeclared } from "../../engine/api/install-declared.ts";
import { installFromLockfile } from "../../engine/api/install-locked.ts";
import { exists } from "../../engine/base/files/exists.ts";
import { journalRefusals } from "../../engine/state/journal/journal.ts";
import { suggestion, workspaceOf } from "../invocation.ts";
import { columns, section } from "../output/layout.ts";
import { type Line, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { accessOf } from "../source.ts";
import type { InstallOptions } from "./install.ts";
import { restoredLines } from "./lock.ts";

function failureOf({ failed }: DeclaredInstall): Failure | undefined {
  const message = `${count(failed.length, "declared plugin")} could not be installed.`;
  return failed[0] && { code: failed[0].error.code, message, hint: failed[0].error.hint };
}

function declaredLines(report: DeclaredInstall, options: InstallOptions): Line[] {
  const { fetched, unchanged, failed } = report;
  const summary = `${count(fetched.length, "declared plugin")}. Already there: ${unchanged.length}.`;
  const next = [...fetched, ...unchanged].find(
    ({ status, declared }) => status !== "enabled" && !declared?.switchedOff,
  );
  return [
    [styled("green", "Fetched "), summary],
    ...columns(fetched.map(({ id, version = "", status }) => [id, version, status])),
    ...(next
      ? [`Settings approve nothing. Start with: ${suggestion(options, "enable", refKey(next))}`]
      : []),
    ...section("Failed", columns(failed.map(({ id, error }) => [id, error.message]))),
  ];
}

/** The lockfile goes first, so that a plugin that it pins is not fetched at a newer version. */
export function installAllDeclared(options: InstallOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const access = accessOf(options);
  return journalRefusals(workspace, "install", async () => {
    const locked = exists(join(workspace.root, LOCKFILE))
      ? await installFromLockfile(workspace, access, options.force)
      : undefined;
    const declared = await installDeclared(workspace, access, options.force);
    const { restored = [], unchanged = [] } = locked ?? {};
    const rows = [...declared.unchanged, ...restored, ...unchanged, ...declared.fetched];
    const extensions = [...new Map(rows.map((row) => [refKey(row), row])).values()];
    return {
      json: { extensions, failed: declared.failed },
      error: failureOf(declared),
      lines: () => [
        ...(locked ? restoredLines(locked, options) : []),
        ...declaredLines(declared, options),
      ],
    };
  });
}
