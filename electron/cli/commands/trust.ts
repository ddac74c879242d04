import { Refusal } from "../../../shared/failure.ts";
import { commit, propose } from "../../engine/api/decide.ts";
import { canAsk, requireYes } from "../ask.ts";
import type { GlobalOptions } from "../invocation.ts";
import { NOT_SANDBOXED } from "../output/activation-text.ts";
import { boundaryLines } from "../output/review-text.ts";
import { print, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf } from "../source.ts";

interface TrustOptions extends GlobalOptions {
  yes?: boolean;
}

export async function trust(name: string, options: TrustOptions): Promise<Report> {
  const proposal = await propose(contextOf(options), "trustCode", name);
  const { extension, digest, boundary } = proposal;
  async function ask(): Promise<true> {
    const subject = { extension, digest, boundary: boundary.id };
    if (!options.json) {
      print(boundaryLines([boundary]));
    }
    if (!canAsk(options)) {
      const message = `There is no terminal to ask on. ${NOT_SANDBOXED}`;
      const hint = "To accept that, repeat this command with --yes.";
      throw new Refusal("approval-required", message, hint).about(subject);
    }
    await requireYes(`Let the code of ${extension} run as you, with no sandbox?`, subject);
    return true;
  }
  await commit(proposal, options.yes ? { pinned: true } : { ask });
  return {
    json: { boundary: boundary.id, approved: true, digest, sandboxed: false },
    lines: () => [
      [styled("green", "Trusted"), ` the code of ${extension}, at the digest ${digest}.`],
      styled("yellow", NOT_SANDBOXED),
    ],
  };
}
