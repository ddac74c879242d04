import type { Package } from "../../engine/formats/package.ts";
import { reviewInstalled, reviewPackage } from "../../engine/review/review.ts";
import { enableReviewed } from "../../engine/team/reviewed-set.ts";
import type { Consent } from "../../engine/trust/approve.ts";
import { journalRefusals } from "../../engine/trust/journal.ts";
import { readLedger } from "../../engine/trust/ledger.ts";
import {
  disableExtensions,
  type Enabled,
  type EnableRequest,
  enableExtensions,
  installPackage,
} from "../../engine/workspace/activation.ts";
import { SlotIndex } from "../../engine/workspace/find.ts";
import { renamed } from "../../engine/workspace/import.ts";
import { Occupancy } from "../../engine/workspace/occupancy.ts";
import type { Workspace } from "../../engine/workspace/workspace.ts";
import { canAsk } from "../ask.ts";
import { askConsent, pinRequired } from "../consent.ts";
import { type GlobalOptions, suggestion, usage, workspaceOf } from "../invocation.ts";
import { keyChangeLines } from "../output/review-text.ts";
import { styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { readSource, type SourceOptions, sourceFlags } from "../source.ts";
import { reviewReport } from "./review.ts";
import { consentToSet } from "./reviewers.ts";

interface EnableOptions extends GlobalOptions {
  accept?: string[];
  reviewedBy?: string;
  trustPublisher?: string[];
}

interface InstallOptions extends SourceOptions {
  accept?: string;
  trustPublisher?: string[];
  as?: string;
  force?: boolean;
}

function doneReport(verb: string, workspace: Workspace, extensions: Enabled[]): Report {
  return {
    json: { extensions },
    lines: () =>
      extensions.flatMap((row) => [
        [styled("green", verb), ` ${row.id} in ${workspace.name}.`],
        ...keyChangeLines(row),
      ]),
  };
}

async function requestsFor(
  workspace: Workspace,
  names: string[],
  options: EnableOptions,
): Promise<EnableRequest[]> {
  const { accept, trustPublisher: publishers = [] } = options;
  if (accept !== undefined) {
    if (accept.length !== names.length) {
      throw usage("--accept takes one digest for each id.", "Give them in the order of the ids.");
    }
    return names.map((name, index) => {
      return { name, digest: accept[index] ?? "", boundaries: [], publishers };
    });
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
    requests.push({ name, ...(await askConsent(shown, publishers)) });
  }
  return requests;
}

export function enable(names: string[], options: EnableOptions): Promise<Report> {
  const { reviewedBy } = options;
  if (names.length > 0 === (reviewedBy !== undefined)) {
    throw usage("enable takes either ids or --reviewed-by <fingerprint>.");
  }
  const workspace = workspaceOf(options);
  return journalRefusals(workspace, "enable", async () => {
    if (reviewedBy !== undefined) {
      const consent = await consentToSet(workspace, reviewedBy, options);
      return doneReport("Enabled", workspace, await enableReviewed(workspace, reviewedBy, consent));
    }
    const requests = await requestsFor(workspace, names, options);
    return doneReport("Enabled", workspace, await enableExtensions(workspace, requests));
  });
}

async function installBare(options: InstallOptions): Promise<Report> {
  const { accept, trustPublisher, as, ref, entry, strict } = options;
  if ([accept, trustPublisher, as, ref, entry, strict].some((flag) => flag !== undefined)) {
    const hint = "Name a source. Without one, install takes only --force and --github-token-env.";
    throw usage("That flag is for installing from a source.", hint);
  }
  return (await import("./lock.ts")).installLocked(options);
}

export async function install(
  source: string | undefined,
  options: InstallOptions,
): Promise<Report> {
  if (source === undefined) {
    return installBare(options);
  }
  if (options.force) {
    throw usage("--force is for install without a source.", "To replace an extension, use update.");
  }
  const workspace = workspaceOf(options);
  const { accept, trustPublisher: publishers = [] } = options;
  const open = async (): Promise<Package> => renamed(await readSource(source, options), options.as);

  if (accept === undefined && options.json) {
    return reviewReport(reviewPackage(readLedger(workspace), await open()), options, []);
  }
  return journalRefusals(workspace, "install", async () => {
    const opened = await open();
    let consent: Consent;
    if (accept !== undefined) {
      consent = { digest: accept, boundaries: [], publishers };
    } else if (canAsk(options)) {
      const ledger = readLedger(workspace);
      new Occupancy(workspace, ledger).assertRoomFor(opened.extension);
      consent = await askConsent(reviewPackage(ledger, opened), publishers);
    } else {
      throw pinRequired(`\`${suggestion(options, "review", source, ...sourceFlags(options))}\``);
    }
    return doneReport("Installed and enabled", workspace, [
      await installPackage(workspace, opened, consent),
    ]);
  });
}

export async function disable(names: string[], options: GlobalOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  return doneReport("Disabled", workspace, await disableExtensions(workspace, names));
}
