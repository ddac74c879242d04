import { resolve } from "node:path";
import { Refusal, refuseProblems } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { RulesReview } from "../../../../shared/permissions.ts";
import { withLock } from "../../base/files/lock.ts";
import { holderOf } from "../../base/kin.ts";
import type { Workspace } from "../../base/workspace.ts";
import { appendToJournal } from "../../state/journal/journal.ts";
import { enrolIfUnlisted } from "../../state/moves/place.ts";
import { sameHash } from "../accept.ts";
import { readApprovals, writeApprovals } from "./approvals.ts";
import { projectLocations, type RulesLocation } from "./locations.ts";
import { fileInfo } from "./overview.ts";
import { rulesText } from "./read-bytes.ts";
import { RulesReader } from "./rules-reader.ts";

const SEE_FILES = suggest("See this workspace's rules files.", "permissions");

/** Takes `.cortex/config.toml`, `config.toml` or the whole path. */
function locate(workspace: Workspace, given: string): RulesLocation {
  const paths = [resolve(workspace.root, given), resolve(workspace.root, ".cortex", given)];
  const location = projectLocations(workspace).find(({ path }) => paths.includes(path));
  if (location === undefined) {
    const message = `${given} is not a project's rules file. Your own need no approval.`;
    throw new Refusal("not-found", message, SEE_FILES);
  }
  return location;
}

export function reviewRules(workspace: Workspace, given: string): RulesReview {
  const { name, path } = locate(workspace, given);
  const { files } = new RulesReader(workspace).read();
  const file = files.find((each) => each.name === name);
  if (file === undefined) {
    throw new Refusal("not-found", `${workspace.name} has no ${name}.`, SEE_FILES);
  }
  if (file.bytes === undefined || file.digest === undefined) {
    throw refuseProblems("state-unreadable", file.problems);
  }
  return { ...fileInfo(file, files), digest: file.digest, text: rulesText(path, file.bytes) };
}

/** Lets a project's file loosen the user's rules, for as long as it has this digest. */
export function approveRules(
  workspace: Workspace,
  given: string,
  accepted: string,
): Promise<RulesReview> {
  return withLock(workspace.home, async ({ assertHeld }) => {
    const review = reviewRules(workspace, given);
    const { name: file, digest } = review;
    if (!sameHash(accepted, digest)) {
      throw new Refusal(
        "digest-mismatch",
        `${file} does not have the digest that you accepted. It may have changed since you read it.`,
        suggest("Read it again, and accept the digest that is shown.", "permissions"),
      ).about({ digest });
    }
    const worktree = workspace.worktree?.id;
    const others = readApprovals(workspace).filter(
      (each) => each.file !== file || each.worktree !== worktree,
    );
    const approvedAt = new Date().toISOString();
    assertHeld();
    await enrolIfUnlisted(holderOf(workspace));
    // The journal goes first, so that no approval can exist without its record.
    appendToJournal(workspace, [{ kind: "rules-approved", detail: { file, digest } }]);
    await writeApprovals(workspace, [...others, { file, digest, approvedAt, worktree }]);
    return { ...review, status: "approved" };
  });
}

/** The file goes on tightening. Returns its name. */
export function revokeRules(workspace: Workspace, given: string): Promise<string> {
  return withLock(workspace.home, async ({ assertHeld }) => {
    const { name: file } = locate(workspace, given);
    const approvals = readApprovals(workspace);
    const revoked = approvals.find((each) => each.file === file);
    if (revoked !== undefined) {
      const { digest } = revoked;
      const others = approvals.filter((each) => each !== revoked);
      assertHeld();
      appendToJournal(workspace, [{ kind: "rules-revoked", detail: { file, digest } }]);
      await writeApprovals(workspace, others);
    }
    return file;
  });
}
