import { Refusal } from "../../../shared/failure.ts";
import type { CallInput } from "../../../shared/ipc.ts";
import { PACKAGE, type PartAnswer } from "../../../shared/requirements.ts";
import { refKey } from "../../../shared/workspace.ts";
import { brokenDiff, compareBroken } from "../../engine/api/broken.ts";
import { type Consent, commit, journalled, propose, type Yes } from "../../engine/api/decide.ts";
import type { UpdateSource } from "../../engine/api/decisions/update.ts";
import { disableExtensions, revokeBoundary } from "../../engine/api/disable.ts";
import { installedFolder, isEnabledWith } from "../../engine/api/list.ts";
import { assertEditsMayGo } from "../../engine/api/place.ts";
import type { OpenRequirements } from "../../engine/api/requirements.ts";
import { restoreApproved } from "../../engine/api/restore.ts";
import {
  type OpenReview,
  reviewedDiff,
  reviewedFile,
  reviewToApprove,
} from "../../engine/api/review.ts";
import { searchReviewed } from "../../engine/api/search-review.ts";
import { decline, select, undecline, unselect } from "../../engine/api/select.ts";
import { changeSetting, listSettings } from "../../engine/api/settings.ts";
import { supportOf } from "../../engine/api/support.ts";
import { checkForUpdates } from "../../engine/api/updates/outdated.ts";
import { approvalQuestion, askApproval, requireYes, told } from "../session/ask-approval.ts";
import type { Handlers } from "./handlers.ts";

type Ticks = CallInput<"approveRequirements">["plugins"][number];

function answersOf({ ref, digest, boundaries }: Ticks): PartAnswer[] {
  const pins = digest === undefined ? boundaries : [{ id: PACKAGE, hash: digest }, ...boundaries];
  return pins.map((pin) => ({ ...pin, extension: refKey(ref) }));
}

function reviewIn({ requirements, shown }: OpenRequirements, extension: string): OpenReview {
  const review = shown.get(extension);
  if (review === undefined) {
    const message = `The review of ${requirements.root} does not show ${extension}.`;
    throw new Refusal("not-found", message, "Review it again.");
  }
  return review;
}

/** Reviewing, approving and updating what is installed. */
export const extensionCalls = {
  async review(here, ref) {
    const shown = await reviewToApprove(here.context(true), refKey(ref));
    here.lastReview = shown;
    here.lastBroken = undefined;
    return shown.review;
  },
  readFile: (here, { digest, path }) => reviewedFile(here.shown(digest), path),
  searchFiles: (here, { digest, query }) => searchReviewed(here.shown(digest), query),
  async compareBroken(here, ref) {
    const broken = await compareBroken(here.workspace, refKey(ref));
    here.lastBroken = broken;
    return broken ? { digest: broken.installed.digest, files: broken.files } : null;
  },
  diffFile: (here, { digest, path, against }) =>
    here.lastBroken?.installed.digest === digest
      ? brokenDiff(here.lastBroken, path)
      : reviewedDiff(here.shown(digest), path, against),
  describeBoundaries: (here, { digest }) => supportOf(here.shown(digest)),
  showFolder: ({ host, workspace }, ref) => host.showInFolder(installedFolder(workspace, ref)),

  async enable(here, { ref, digest, boundaries }) {
    const { host, workspace } = here;
    async function ask(): Promise<Consent[]> {
      const shown = await reviewToApprove(here.context(true), refKey(ref));
      const action =
        boundaries.length > 0 && isEnabledWith(workspace, ref, digest) ? "approve" : "enable";
      return [await askApproval(host, workspace, shown, { action, digest, boundaries })];
    }
    return told("enabled", commit(await propose(here.context(), "enable", [refKey(ref)]), { ask }));
  },
  async disable({ workspace }, ref) {
    await disableExtensions(workspace, [refKey(ref)]);
  },
  revokeBoundary: ({ workspace }, { ref, boundary }) =>
    revokeBoundary(workspace, refKey(ref), boundary),
  restore: async ({ workspace }, ref) => (await restoreApproved(workspace, refKey(ref))).trash,
  // It can be undone, so the button is its yes.
  async remove(here, ref) {
    const proposal = await propose(here.context(), "remove", [refKey(ref)]);
    return (await commit(proposal, { pinned: true }))[0]?.trash;
  },
  listSettings: ({ workspace }, ref) => listSettings(workspace, refKey(ref)),
  changeSetting: ({ workspace }, { ref, key, text }) =>
    changeSetting(workspace, refKey(ref), key, text),

  checkUpdates: ({ workspace, network }) => checkForUpdates(workspace, network.begin()),
  async previewUpdate(here, { ref, from: asked }) {
    const path = asked.type === "folder" ? await here.host.pick("folder", here.workspace.root) : "";
    if (path === undefined) {
      return null;
    }
    const from: UpdateSource = asked.type === "folder" ? { type: "path", path } : asked;
    const proposal = await propose(here.context(true), "update", { name: refKey(ref), from });
    const ticket = here.updates.issue({ ...proposal, isRollback: from.type === "previous" });
    return { ...ticket, review: proposal.shown.review, unchanged: proposal.unchanged };
  },
  async applyUpdate({ host, workspace, updates }, { token, boundaries, replaceEdits }) {
    const proposal = await journalled(workspace, "update", async () => updates.peek(token));
    async function ask(): Promise<Yes<"update">> {
      const { shown, isRollback } = proposal;
      assertEditsMayGo(shown, replaceEdits);
      const { digest } = shown.review;
      const action = isRollback ? "rollback" : "update";
      const consent = await askApproval(host, workspace, shown, { action, digest, boundaries });
      updates.redeem(token);
      return { consent, replaceEdits };
    }
    return told("updated", commit<"update">(proposal, { ask }));
  },

  async previewRequirements(here, ref) {
    const proposal = await propose(here.context(true), "requirements", refKey(ref));
    return { ...here.requirements.issue(proposal), requirements: proposal.requirements };
  },
  async approveRequirements({ host, workspace, requirements: previews }, { token, plugins }) {
    const proposal = await journalled(workspace, "requirements", async () => previews.peek(token));
    async function ask(): Promise<Yes<"requirements">> {
      const { root } = proposal.requirements;
      const answers = plugins.flatMap(answersOf);
      proposal.check(answers);
      const parts = plugins.map(({ ref, digest, boundaries }) => {
        const shown = reviewIn(proposal, refKey(ref));
        const action = digest === undefined ? "approve" : "enable";
        return approvalQuestion(workspace, shown, {
          action,
          digest: shown.review.digest,
          boundaries,
        });
      });
      const { name } = reviewIn(proposal, root).review;
      const question = { action: "requirements", name, workspace: workspace.name, parts } as const;
      await requireYes(host, question, { extension: root });
      previews.redeem(token);
      return { answers, publishers: parts.flatMap(({ newKey }) => newKey ?? []) };
    }
    return told("approved", commit(proposal, { ask }));
  },
  select: ({ workspace }, ref) => select(workspace, refKey(ref)).then(() => null),
  unselect: ({ workspace }, ref) => unselect(workspace, refKey(ref)).then(() => null),
  decline: ({ workspace }, { ref, ...rule }) =>
    decline(workspace, refKey(ref), rule).then(() => null),
  undecline: ({ workspace }, ref) => undecline(workspace, refKey(ref)).then(() => null),
} satisfies Partial<Handlers>;
