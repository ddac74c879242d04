import {
  disableExtensions,
  type Enabled,
  type EnableRequest,
  enableExtensions,
} from "../../engine/api/activation.ts";
import { enableReviewed } from "../../engine/api/reviewed-set.ts";
import type { Workspace } from "../../engine/base/workspace.ts";
import { journalRefusals } from "../../engine/state/journal/journal.ts";
import { readLedger } from "../../engine/state/ledger.ts";
import { SlotIndex } from "../../engine/trust/find.ts";
import { reviewInstalled } from "../../engine/trust/review.ts";
import { canAsk } from "../ask.ts";
import { askConsent, type ConsentOptions, pinnedConsent, pinRequired } from "../consent.ts";
import { type GlobalOptions, suggestion, usage, workspaceOf } from "../invocation.ts";
import { aftermathLines } from "../output/activation-text.ts";
import { styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { consentToSet } from "./reviewers.ts";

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

async function requestsFor(
  workspace: Workspace,
  names: string[],
  options: EnableOptions,
): Promise<EnableRequest[]> {
  const { accept } = options;
  if (accept !== undefined) {
    if (accept.length !== names.length) {
      throw usage("--accept takes one digest for each id.", "Give them in the order of the ids.");
    }
    return names.map((name, index) => ({ name, ...pinnedConsent(accept[index] ?? "", options) }));
  }
  const ledger = readLedger(workspace);
  const index = new SlotIndex(workspace, ledger);
  index.requireAll(names);
  const requests: EnableRequest[] = [];
  for (const name of names) {
    if (!canAsk(options)) {
      throw pinRequired(`\`${suggestion(options, "review", name)}\``);
    }
    const shown = await reviewInstalled(workspace, ledger, index.require(name));
    requests.push({ name, ...(await askConsent(shown, options)) });
  }
  return requests;
}

export function enable(names: string[], options: EnableOptions): Promise<Report> {
  const { reviewedBy, acceptRisk } = options;
  if (names.length > 0 === (reviewedBy !== undefined)) {
    throw usage("enable takes either ids or --reviewed-by <fingerprint>.");
  }
  if (reviewedBy !== undefined && options.only !== undefined) {
    throw usage(
      `A reviewer's set is enabled whole, and may hold more than ${options.only}s.`,
      `Enable it with: ${suggestion(options, "enable", "--reviewed-by", reviewedBy)}`,
    );
  }
  const workspace = workspaceOf(options);
  return journalRefusals(workspace, "enable", async () => {
    if (reviewedBy !== undefined) {
      const consent = await consentToSet(workspace, reviewedBy, options);
      const enabled = await enableReviewed(workspace, reviewedBy, { ...consent, acceptRisk });
      return doneReport("Enabled", workspace, enabled, options);
    }
    const requests = await requestsFor(workspace, names, options);
    return doneReport("Enabled", workspace, await enableExtensions(workspace, requests), options);
  });
}

export async function disable(names: string[], options: GlobalOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  return doneReport("Disabled", workspace, await disableExtensions(workspace, names), options);
}
