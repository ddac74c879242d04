import { suggest } from "../../../shared/hint.ts";
import { count } from "../../../shared/wording.ts";
import type { Check } from "../../engine/api/doctor/check.ts";
import { fix } from "../../engine/api/doctor/fix.ts";
import { runChecks } from "../../engine/api/doctor/table.ts";
import { type GlobalOptions, workspaceOf } from "../invocation.ts";
import { advice } from "../output/hints.ts";
import { columns } from "../output/layout.ts";
import { type Line, type Span, type Style, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

const STYLES: Record<Check["status"], Style> = { ok: "green", warning: "yellow", failed: "red" };

function rowsOf({ status, message, hint }: Check): Span[][] {
  const row = [styled(STYLES[status], status), message];
  return hint === undefined ? [row] : [row, ["", styled("dim", advice(hint))]];
}

export async function doctor(options: GlobalOptions & { fix?: boolean }): Promise<Report> {
  const workspace = workspaceOf(options);
  const fixed = options.fix ? await fix(workspace) : undefined;
  const checks = await runChecks(workspace);
  const failed = checks.filter(({ status }) => status === "failed");
  const fixes = (fixed ?? []).map((line) => [styled("cyan", "fixed"), line]);
  const lines = (): Line[] => columns([...fixes, ...checks.flatMap(rowsOf)]);
  const report = { json: { checks, fixed }, lines };
  if (failed.length === 0) {
    return report;
  }
  const message = `${count(failed.length, "check")} failed.`;
  const hint = suggest("Follow the hint of each, and check again.", "doctor");
  return { ...report, error: { code: "check-failed", message, hint } };
}
