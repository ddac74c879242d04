import { covered, verifyWorkspace } from "../../engine/api/verify.ts";
import { type GlobalOptions, workspaceOf } from "../invocation.ts";
import { columns } from "../output/layout.ts";
import { styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

export async function verify(options: GlobalOptions & { reviewer?: string[] }): Promise<Report> {
  const verification = await verifyWorkspace(workspaceOf(options), options.reviewer);
  const { extensions, faults, deliveryFaults, locked, refusal } = verification;
  return {
    json: { verified: refusal === undefined, locked, extensions, faults, deliveryFaults },
    error: refusal?.toFailure(),
    lines: () =>
      refusal === undefined
        ? [
            [
              styled("green", "Verified "),
              `${covered(verification, options.reviewer !== undefined)}, byte for byte.`,
            ],
          ]
        : columns([
            ...faults.map(({ id, code, message }) => [id, styled("red", code), message]),
            ...deliveryFaults.map(({ extension = "", code, message }) => [
              extension,
              styled("red", code),
              message,
            ]),
          ]),
  };
}
