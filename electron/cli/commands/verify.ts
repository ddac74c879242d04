import { count } from "../../../shared/wording.ts";
import { verifyWorkspace } from "../../engine/workspace/verify.ts";
import { type GlobalOptions, workspaceOf } from "../invocation.ts";
import { columns } from "../output/layout.ts";
import { styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

export async function verify(options: GlobalOptions): Promise<Report> {
  const { extensions, faults, refusal } = await verifyWorkspace(workspaceOf(options));
  const enabled = extensions.filter((row) => row.status === "enabled").length;
  return {
    json: { verified: refusal === undefined, extensions, faults },
    error: refusal?.toFailure(),
    lines: () =>
      refusal === undefined
        ? [[styled("green", "Verified "), `${count(enabled, "enabled extension")}, byte for byte.`]]
        : columns(faults.map(({ id, code, message }) => [id, styled("red", code), message])),
  };
}
