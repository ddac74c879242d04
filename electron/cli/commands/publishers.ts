import { revokePublisher, listPublishers as trusted } from "../../engine/api/publishers.ts";
import { type GlobalOptions, workspaceOf } from "../invocation.ts";
import { columns } from "../output/layout.ts";
import { styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

export async function listPublishers(options: GlobalOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  const publishers = trusted(workspace);
  const rows = publishers.map((each) => [
    each.fingerprint,
    styled("dim", each.trustedAt),
    each.name,
  ]);
  return {
    json: { publishers },
    lines: () => (rows.length === 0 ? [`${workspace.name} trusts no signing key.`] : columns(rows)),
  };
}

export async function revoke(fingerprint: string, options: GlobalOptions): Promise<Report> {
  const disabled = await revokePublisher(workspaceOf(options), fingerprint);
  return {
    json: { fingerprint, disabled },
    lines: () => [
      [styled("green", "Revoked"), ` ${fingerprint}.`],
      ...disabled.map((name) => `Disabled ${name}, which that key signed.`),
    ],
  };
}
