import { Refusal } from "../../../shared/failure.ts";
import type { CallInput } from "../../../shared/ipc.ts";
import { PACKAGE, type PartAnswer } from "../../../shared/requirements.ts";
import { refKey } from "../../../shared/workspace.ts";
import { brokenDiff, compareBroken } from "../../engine/api/broken.ts";
import { commit, journalled, propose, type Yes } from "../../engine/api/decide.ts";
import type { UpdateSource } from "../../engine/api/decisions/update.ts";
import { disableExtensions, revokeBoundary } from "../../engine/api/disable.ts";
import { installedFolder, isEnabledWith } from "../../engine/api/list.ts";
import { assertEditsMayGo } from "../../engine/api/place.ts";
import { heldBytes } from "../../engine/api/read-several.ts";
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
import { commitTogether } from "../../engine/api/together.ts";
import { checkForUpdates } from "../../engine/api/updates/outdated.ts";
import { proposeUpdates } from "../../engine/api/updates/propose-updates.ts";
import { approvalQuestion, requireYes, told } from "../session/ask-approval.ts";
import { activate, askTogether, type Ticked } from "../session/ask-together.ts";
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
    here.reviews.add(shown, heldBytes(shown));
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

  async enable(here, { extensions, link: wanted }) {
    const names = extensions.map(({ ref }) => refKey(ref));
    const proposal = await propose(here.context(true), "enable", names);
    async function* reviews(): AsyncGenerator<Ticked> {
      let index = 0;
      for await (const shown of proposal.show()) {
        const { ref, digest, boundaries } = extensions[index++] as (typeof extensions)[number];
        const isMore = boundaries.length > 0 && isEnabledWith(here.workspace, ref, digest);
        yield { shown, action: isMore ? "approve" : "enable", digest, boundaries };
      }
    }
    return activate(here, wanted, (link) =>
      commitTogether(
        [proposal],
        { ask: async () => [await askTogether(here, reviews(), link)] },
        link,
      ),
    );
  },
  async disable({ workspace }, { refs }) {
    await disableExtensions(workspace, refs.map(refKey));
  },
  revokeBoundary: ({ workspace }, { ref, boundary }) =>
    revokeBoundary(workspace, refKey(ref), boundary),
  restore: async ({ workspace }, ref) => (await restoreApproved(workspace, refKey(ref))).trash,
  // It can be undone, so the button is its yes.
  async remove(here, { refs }) {
    const proposal = await propose(here.context(), "remove", refs.map(refKey));
    return (await commit(proposal, { pinned: true })).flatMap(({ trash }) => trash ?? []);
  },
  listSettings: ({ workspace }, ref) => listSettings(workspace, refKey(ref)),
  changeSetting: ({ workspace }, { ref, key, text }) =>
    changeSetting(workspace, refKey(ref), key, text),

  checkUpdates: ({ workspace, network }) => checkForUpdates(workspace, network.begin()),
  async previewUpdates(here, { refs, from: asked }) {
    if (refs.length > 1 && (asked.type === "folder" || asked.type === "remote")) {
      throw new Refusal("usage", "A new source is for one extension.", "Choose one.");
    }
    const path = asked.type === "folder" ? await here.host.pick("folder", here.workspace.root) : "";
    if (path === undefined) {
      return null;
    }
    const from: UpdateSource = asked.type === "folder" ? { type: "path", path } : asked;
    const outcomes = await proposeUpdates(here.context(true), refs.map(refKey), from);
    const issue = here.updates.begin(outcomes.length);
    return outcomes.map((outcome) => {
      if (!outcome.ok) {
        return outcome;
      }
      const { shown, unchanged } = outcome.value;
      const ticket = issue({ ...outcome.value, isRollback: from.type === "previous" });
      return { ok: true, value: { ...ticket, review: shown.review, unchanged } };
    });
  },
  async applyUpdates(here, { updates }) {
    const chosen = await journalled(here.workspace, "update", async () =>
      updates.map((update) => ({ ...update, proposal: here.updates.peek(update.token) })),
    );
    async function ask(): Promise<Yes<"update">[]> {
      const reviews = chosen.map(({ proposal, boundaries, replaceEdits }): Ticked => {
        const { shown, isRollback } = proposal;
        assertEditsMayGo(shown, replaceEdits);
        const action = isRollback ? "rollback" : "update";
        return { shown, action, digest: shown.review.digest, boundaries };
      });
      const consents = await askTogether(here, reviews);
      return chosen.map(({ token, replaceEdits }, index) => {
        here.updates.redeem(token);
        return { consent: consents[index], replaceEdits };
      });
    }
    const proposals = chosen.map(({ proposal }) => proposal);
    return told("updated", commitTogether<"update">(proposals, { ask }));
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
