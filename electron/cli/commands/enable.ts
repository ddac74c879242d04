import { commit, propose, type Yes } from "../../engine/api/decide.ts";
import { disableExtensions } from "../../engine/api/disable.ts";
import type { Enabled } from "../../engine/api/take-in.ts";
import type { Workspace } from "../../engine/api/workspaces.ts";
import { refuseAccessOptions } from "../access-options.ts";
import { askConsents } from "../ask-several.ts";
import { assertCanAsk, type ConsentOptions, pinnedConsent } from "../consent.ts";
import { type GlobalOptions, suggestion, usage, workspaceOf } from "../invocation.ts";
import { aftermathLines } from "../output/activation-text.ts";
import { styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf } from "../source.ts";
import { enableSet } from "./reviewers.ts";

interface EnableOptions extends ConsentOptions {
  accept?: string[];
  reviewedBy?: string;
}

function doneReport(
  verb: string,
  workspace: Workspace,
  extensions: Enabled[],
  options: GlobalOptions,
): Report {
  return {
    json: { extensions },
    lines: () =>
      extensions.flatMap((row) => [
        [styled("green", verb), ` ${row.id} in ${workspace.name}.`],
        ...aftermathLines(row, options),
      ]),
  };
}

async function enableNamed(names: string[], options: EnableOptions): Promise<Enabled[]> {
  const { accept } = options;
  if (accept !== undefined && accept.length !== names.length) {
    throw usage("--accept takes one digest for each id.", "Give them in the order of the ids.");
  }
  const proposal = await propose(contextOf(options), "enable", names);
  async function ask(): Promise<Yes<"enable">> {
    const reviews = proposal.show();
    assertCanAsk(options, ["review", ...names.slice(0, 1)]);
    return askConsents(reviews, names.length, options);
  }
  const pinned = accept?.map((digest) => pinnedConsent(digest, options));
  return commit(proposal, pinned ? { pinned } : { ask });
}

export async function enable(names: string[], options: EnableOptions): Promise<Report> {
  const { reviewedBy } = options;
  if (names.length > 0 === (reviewedBy !== undefined)) {
    throw usage("enable takes either ids or --reviewed-by <fingerprint>.");
  }
  if (reviewedBy !== undefined && options.only !== undefined) {
    throw usage(
      `A reviewer's set is enabled whole, and may hold more than ${options.only}s.`,
      `Enable it with: ${suggestion(options, "enable", "--reviewed-by", reviewedBy)}`,
    );
  }
  if (reviewedBy !== undefined) {
    refuseAccessOptions(options, "A reviewer's set is enabled with the default access.");
  }
  const enabled = await (reviewedBy === undefined
    ? enableNamed(names, options)
    : enableSet(reviewedBy, options));
  return doneReport("Enabled", workspaceOf(options), enabled, options);
}

export async function disable(names: string[], options: GlobalOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  return doneReport("Disabled", workspace, await disableExtensions(workspace, names), options);
}
