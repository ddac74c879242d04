import { existsSync } from "node:fs";
import { renamed } from "../../engine/api/import.ts";
import {
  type InstallPlan,
  installApproved,
  installUnapproved,
  planInstall,
} from "../../engine/api/install.ts";
import type { Workspace } from "../../engine/base/workspace.ts";
import type { Package } from "../../engine/formats/package.ts";
import { refOf, selectVersion } from "../../engine/formats/version.ts";
import { ownModules } from "../../engine/state/codework-settings/slots.ts";
import { journalRefusals } from "../../engine/state/journal/journal.ts";
import { readLedger } from "../../engine/state/ledger.ts";
import type { Consent } from "../../engine/trust/approve.ts";
import { assertCommandHashAccepted } from "../../engine/trust/command-hash.ts";
import { assertPinNotRequired } from "../../engine/trust/policy/import-pin.ts";
import { reviewPackage } from "../../engine/trust/review.ts";
import { canAsk } from "../ask.ts";
import {
  askConsent,
  commandHashAnswer,
  type PinOptions,
  pinnedConsent,
  pinRequired,
} from "../consent.ts";
import { type GlobalOptions, suggestion, usage, workspaceOf } from "../invocation.ts";
import { aftermathLines, trashLines } from "../output/activation-text.ts";
import { styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { readSource, type SourceOptions, sourceFlags } from "../source.ts";
import { unapprovedReport } from "../unapproved.ts";
import { reviewReport } from "./review.ts";

export interface InstallOptions extends SourceOptions, PinOptions {
  as?: string;
  force?: boolean;
  version?: string;
}

const FOR_A_SOURCE = [
  "accept",
  "acceptCommand",
  "trustPublisher",
  "trustCode",
  "as",
  "version",
  "ref",
  "entry",
  "strict",
] as const;

async function installBare(options: InstallOptions): Promise<Report> {
  const declaresAny = ownModules(workspaceOf(options)).length > 0;
  if (options.only !== undefined && !declaresAny) {
    const hint = `To restore all that the lockfile names: ${suggestion(options, "install")}`;
    throw usage(`Name the ${options.only} to install.`, hint);
  }
  if (FOR_A_SOURCE.some((flag) => options[flag] !== undefined)) {
    const hint = "Name a source. Without one, install takes only --force and --github-token-env.";
    throw usage("That flag is for installing from a source.", hint);
  }
  return declaresAny
    ? (await import("./install-declared.ts")).installAllDeclared(options)
    : (await import("./lock.ts")).installLocked(options);
}

/** Under `plugin`, a bare name that is no path here is a plugin of the catalogue. */
function sourceNamed(text: string, { only }: GlobalOptions): string {
  const isName = only !== undefined && /^[\w-]+$/.test(text) && !existsSync(text);
  return isName ? `bundled:${text}` : text;
}

export async function openToInstall(source: string, options: InstallOptions): Promise<Package> {
  const { version, only } = options;
  const readAt = (ref?: string): Promise<Package> => readSource(source, { ...options, ref });
  const offered = await readAt(options.ref);
  const opened = version === undefined ? offered : await selectVersion(offered, version, readAt);
  const { id, kind } = opened.extension;
  if (only !== undefined && kind !== only) {
    throw usage(
      `${id} is a ${kind}.`,
      `Install it with: ${suggestion(options, "install", source)}`,
    );
  }
  return renamed(opened, options.as);
}

function consentTo(
  workspace: Workspace,
  { opened, replacement }: InstallPlan,
  options: InstallOptions,
): Consent | Promise<Consent> {
  return options.accept === undefined
    ? askConsent(replacement ?? reviewPackage(workspace, readLedger(workspace), opened), options)
    : pinnedConsent(options.accept, options);
}

function assertCanAsk(source: string, opened: Package, options: InstallOptions): void {
  assertPinNotRequired(opened, "install", source);
  if (!canAsk(options)) {
    const { origin } = opened;
    // --version may have chosen a tag.
    const ref = options.version && origin ? refOf(origin) : options.ref;
    const flags = sourceFlags({ ...options, ref });
    throw pinRequired(`\`${suggestion(options, "review", source, ...flags)}\``);
  }
}

/** --json and no pin asks for the review alone, which writes nothing. */
export function onlyReviews({ json, accept, acceptCommand }: InstallOptions): boolean {
  return json === true && (accept ?? acceptCommand) === undefined;
}

export async function installOpened(
  source: string,
  opened: Package,
  options: InstallOptions,
): Promise<Report> {
  const workspace = workspaceOf(options);
  if (onlyReviews(options)) {
    return reviewReport(reviewPackage(workspace, readLedger(workspace), opened), options, []);
  }
  const surface = commandHashAnswer("install", options);
  if (surface !== undefined) {
    // A mismatch is told first, so that it never ends in the advice to use --force.
    assertCommandHashAccepted(opened, surface.hash);
  } else if (options.accept === undefined) {
    assertCanAsk(source, opened, options);
  }
  const plan = await planInstall(workspace, opened, options.force ?? false);
  if (surface !== undefined && options.accept === undefined) {
    return unapprovedReport(await installUnapproved(workspace, plan, surface), opened, options);
  }
  const consent = { ...(await consentTo(workspace, plan, options)), surface };
  const { extension, trash } = await installApproved(workspace, plan, consent);
  return {
    json: { extensions: [extension], trash },
    lines: () => [
      [styled("green", "Installed and enabled"), ` ${extension.id} in ${workspace.name}.`],
      ...trashLines(trash),
      ...aftermathLines(extension, options),
    ],
  };
}

export async function install(text: string | undefined, options: InstallOptions): Promise<Report> {
  if (text === undefined) {
    return installBare(options);
  }
  const source = sourceNamed(text, options);
  const workspace = workspaceOf(options);
  const attempt = async (): Promise<Report> =>
    installOpened(source, await openToInstall(source, options), options);
  return onlyReviews(options) ? attempt() : journalRefusals(workspace, "install", attempt);
}
