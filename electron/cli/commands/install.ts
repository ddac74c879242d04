import { existsSync } from "node:fs";
import {
  commit,
  journalled,
  type Proposal,
  propose,
  type Result,
  type Yes,
} from "../../engine/api/decide.ts";
import { contentsOf } from "../../engine/api/source-contents.ts";
import { changesAccess } from "../access-options.ts";
import { canAsk } from "../ask.ts";
import {
  askConsent,
  assertCanAsk,
  onlyReviews,
  type PinOptions,
  pinnedAnswer,
} from "../consent.ts";
import { type GlobalOptions, suggestion, usage, workspaceOf } from "../invocation.ts";
import { aftermathLines, trashLines } from "../output/activation-text.ts";
import { restoredReport } from "../output/restored.ts";
import { styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf, type SourceOptions, sourceFlags } from "../source.ts";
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

const FOR_ONE_PACKAGE = ["acceptCommand", "as", "version", "entry"] as const;

/** Under `plugin`, a bare name that is no path here is a plugin of the catalogue. */
function sourceNamed(text: string, { only }: GlobalOptions): string {
  const isName = only !== undefined && /^[\w-]+$/.test(text) && !existsSync(text);
  return isName ? `bundled:${text}` : text;
}

async function installBare(options: InstallOptions): Promise<Report> {
  const { declaresAny, installAll } = await import("../../engine/api/install-declared.ts");
  if (options.only !== undefined && !declaresAny(workspaceOf(options))) {
    const hint = `To restore all that the lockfile names: ${suggestion(options, "install")}`;
    throw usage(`Name the ${options.only} to install.`, hint);
  }
  if (changesAccess(options) || FOR_A_SOURCE.some((flag) => options[flag] !== undefined)) {
    const hint = "Name a source. Without one, install takes only --force and --github-token-env.";
    throw usage("That flag is for installing from a source.", hint);
  }
  return restoredReport(await installAll(contextOf(options), options.force), options);
}

/** Shows the review, takes the pins or asks, and commits. `review` is the command that shows it. */
export async function settle(
  proposal: Proposal<"install"> | Proposal<"add">,
  options: InstallOptions,
  review: string[],
): Promise<Report> {
  if (onlyReviews(options)) {
    return reviewReport(await proposal.show(), options, []);
  }
  const pinned = pinnedAnswer(options);
  async function ask(): Promise<Yes<"install">> {
    assertCanAsk(options, review);
    return { consent: await askConsent(await proposal.show(), options) };
  }
  const done: Result<"add"> = await commit(
    proposal as Proposal<"install">,
    pinned ? { pinned } : { ask },
  );
  if (pinned !== undefined && pinned.consent === undefined) {
    return unapprovedReport(done, proposal.extension, options);
  }
  const { extension, trash, declared } = done;
  return {
    json: { extensions: [extension], trash, declared },
    lines: () => [
      [
        styled("green", declared ? "Added and enabled" : "Installed and enabled"),
        ` ${extension.id} in ${proposal.workspace.name}.`,
      ],
      ...(declared ? [`It is declared as ${declared.spec} in ${declared.file}.`] : []),
      ...trashLines(trash),
      ...aftermathLines(extension, options),
    ],
  };
}

/** The command that reviews what was read. --version may have chosen a tag. */
export function reviewCommand(
  { source, ref }: Pick<Proposal<"install">, "source" | "ref">,
  options: InstallOptions,
): string[] {
  return ["review", source, ...sourceFlags({ ...options, ref })];
}

export async function install(
  text: string | undefined,
  given: Omit<InstallOptions, "accept"> & { accept?: string[] },
): Promise<Report> {
  const [accept, ...morePins] = given.accept ?? [];
  const options = { ...given, accept };
  if (text === undefined) {
    return installBare(options);
  }
  const source = sourceNamed(text, options);
  const context = contextOf(options, onlyReviews(options));
  const mayBeSeveral =
    FOR_ONE_PACKAGE.every((flag) => options[flag] === undefined) &&
    (accept !== undefined || context.onlyReads || canAsk(options));
  const read = (): ReturnType<typeof contentsOf> => contentsOf(context, source, options);
  const contents = mayBeSeveral
    ? await (context.onlyReads ? read() : journalled(context.workspace, "install", read))
    : undefined;
  if (contents !== undefined && "offers" in contents) {
    return (await import("./install-several.ts")).installSeveral(context, source, contents, given);
  }
  if (morePins.length > 0) {
    throw usage("This is one package, so it takes one --accept.");
  }
  const proposal = await propose(context, "install", { ...options, source, opened: contents });
  return settle(proposal, options, reviewCommand(proposal, options));
}
