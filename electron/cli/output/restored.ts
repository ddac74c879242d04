import type { Failure } from "../../../shared/failure.ts";
import type { LockInstall } from "../../../shared/team.ts";
import { count } from "../../../shared/wording.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { DeclaredInstall } from "../../engine/api/install-declared.ts";
import { type GlobalOptions, suggestion } from "../invocation.ts";
import type { Report } from "../report.ts";
import { columns, section } from "./layout.ts";
import { type Line, styled } from "./terminal.ts";

function restoredLines(report: LockInstall, options: GlobalOptions): Line[] {
  const { restored, unchanged } = report;
  const rows = restored.map(({ id, from, trash }) => [
    id,
    styled("dim", `from the ${from}${trash ? "; the other version is in the trash" : ""}`),
  ]);
  const next = [...restored, ...unchanged].find(({ status }) => status !== "enabled");
  const advice: Line[] = next
    ? [`A lockfile approves nothing. Start with: ${suggestion(options, "enable", refKey(next))}`]
    : [];
  if (restored.length === 0) {
    return [`Nothing to restore. Already there: ${unchanged.length}.`, ...advice];
  }
  const guards = restored.filter(({ status }) => status !== "disabled").length;
  const switches = guards > 0 ? `disabled but for ${guards} with approved hooks` : "disabled";
  const summary = `${count(restored.length, "extension")}, ${switches}. Already there: ${unchanged.length}.`;
  return [[styled("green", "Restored "), summary], ...columns(rows), ...advice];
}

function failureOf({ failed }: DeclaredInstall): Failure | undefined {
  const message = `${count(failed.length, "declared plugin")} could not be installed.`;
  return failed[0] && { code: failed[0].error.code, message, hint: failed[0].error.hint };
}

function declaredLines(report: DeclaredInstall, options: GlobalOptions): Line[] {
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

/** What `install` with no source did. */
export function restoredReport(
  { locked, declared }: { locked?: LockInstall; declared?: DeclaredInstall },
  options: GlobalOptions,
): Report {
  const { restored = [], unchanged = [] } = locked ?? {};
  const rows = [
    ...(declared?.unchanged ?? []),
    ...restored,
    ...unchanged,
    ...(declared?.fetched ?? []),
  ];
  const extensions = [...new Map(rows.map((row) => [refKey(row), row])).values()];
  return {
    json: { extensions, failed: declared?.failed },
    error: declared && failureOf(declared),
    lines: () => [
      ...(locked ? restoredLines(locked, options) : []),
      ...(declared ? declaredLines(declared, options) : []),
    ],
  };
}
