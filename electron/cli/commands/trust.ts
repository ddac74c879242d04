import { Refusal } from "../../../shared/failure.ts";
import { approveBoundary, nativeCodeInService } from "../../engine/api/activation.ts";
import { journalRefusals } from "../../engine/state/journal/journal.ts";
import { canAsk, requireYes } from "../ask.ts";
import { type GlobalOptions, workspaceOf } from "../invocation.ts";
import { NOT_SANDBOXED } from "../output/activation-text.ts";
import { boundaryLines } from "../output/review-text.ts";
import { print, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

interface TrustOptions extends GlobalOptions {
  yes?: boolean;
}

export function trust(name: string, options: TrustOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  return journalRefusals(workspace, "trust", async () => {
    const { extension, digest, boundary } = await nativeCodeInService(workspace, name);
    const { id, hash } = boundary;
    if (!options.yes) {
      const subject = { extension, digest, boundary: id };
      if (!options.json) {
        print(boundaryLines([boundary]));
      }
      if (!canAsk(options)) {
        const message = `There is no terminal to ask on. ${NOT_SANDBOXED}`;
        const hint = "To accept that, repeat this command with --yes.";
        throw new Refusal("approval-required", message, hint).about(subject);
      }
      await requireYes(`Let the code of ${extension} run as you, with no sandbox?`, subject);
    }
    await approveBoundary(workspace, extension, { id, hash });
    return {
      json: { boundary: id, approved: true, digest, sandboxed: false },
      lines: () => [
        [styled("green", "Trusted"), ` the code of ${extension}, at the digest ${digest}.`],
        styled("yellow", NOT_SANDBOXED),
      ],
    };
  });
}
