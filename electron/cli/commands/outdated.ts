import type { UpdateCheck } from "../../../shared/discovery.ts";
import type { Failure } from "../../../shared/failure.ts";
import { count } from "../../../shared/wording.ts";
import { refKey } from "../../../shared/workspace.ts";
import { checkForUpdates } from "../../engine/api/updates/outdated.ts";
import { suggestion, workspaceOf } from "../invocation.ts";
import { columns } from "../output/layout.ts";
import { type Span, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { accessOf, type NetworkOptions } from "../source.ts";

export function checkCells({ id, status, error }: UpdateCheck): Span[] {
  const words: Record<UpdateCheck["status"], Span> = {
    current: "Up to date",
    outdated: styled("yellow", "Update available"),
    pinned: styled("dim", "Pinned to a commit or version"),
    "no-origin": styled("dim", "No known origin"),
    unknown: styled("red", `Could not check: ${error?.message}`),
  };
  return [id, words[status]];
}

export function failureOf(checks: UpdateCheck[]): Failure | undefined {
  const errors = checks.flatMap(({ error }) => error ?? []);
  const message = `Could not check ${count(errors.length, "extension")}.`;
  return errors[0] && { code: "check-failed", message, hint: errors[0].hint };
}

export async function outdated(options: NetworkOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const extensions = await checkForUpdates(workspace, accessOf(options));
  const first = extensions.find(({ status }) => status === "outdated");
  return {
    json: { extensions },
    error: failureOf(extensions),
    lines: () => [
      ...(extensions.length === 0 ? [`${workspace.name} has no extensions.`] : []),
      ...columns(extensions.map(checkCells)),
      ...(first
        ? ["", `Read the diff first: ${suggestion(options, "update", refKey(first))}`]
        : []),
    ],
  };
}
