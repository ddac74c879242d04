import { Refusal } from "../../../shared/failure.ts";
import { commit, propose } from "../../engine/api/decide.ts";
import { canAsk, requireYes } from "../ask.ts";
import type { GlobalOptions } from "../invocation.ts";
import { boundaryLines, reachLines } from "../output/review-text.ts";
import { print, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf } from "../source.ts";

interface TrustOptions extends GlobalOptions {
  yes?: boolean;
}

export async function trust(name: string, options: TrustOptions): Promise<Report> {
  const proposal = await propose(contextOf(options), "trustCode", name);
  const { extension, digest, boundary } = proposal;
  const access = boundary.confinement?.access;
  const manner = access?.confined ? "confined" : "unconfined, with all your rights";
  async function ask(): Promise<true> {
    const subject = { extension, digest, boundary: boundary.id };
    if (!options.json) {
      print(boundaryLines([boundary]));
    }
    if (!canAsk(options)) {
      const message = `There is no terminal to ask on. Its code would run ${manner}.`;
      const hint = "To accept that, repeat this command with --yes.";
      throw new Refusal("approval-required", message, hint).about(subject);
    }
    await requireYes(`Let the code of ${extension} run ${manner}?`, subject);
    return true;
  }
  await commit(proposal, options.yes ? { pinned: true } : { ask });
  return {
    json: { boundary: boundary.id, approved: true, digest, sandboxed: false, access },
    lines: () => [
      [styled("green", "Trusted"), ` the code of ${extension}, at the digest ${digest}.`],
      ...reachLines(boundary),
    ],
  };
}
