import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { Boundary, Review } from "../../shared/review.ts";
import { LOCKFILE, type Reviewer } from "../../shared/team.ts";
import { count } from "../../shared/wording.ts";
import { reviewInstalled } from "../decide/open-installed.ts";
import { subjectOf } from "../decide/report.ts";
import { refOf } from "../extensions/actions.ts";
import { attempt } from "../state/attempt.ts";
import { call } from "../state/bridge.ts";
import { fetching } from "../state/fetch-store.ts";
import { showToast } from "../state/toast-store.ts";
import { shortHash } from "../ui/short-hash.ts";

export function reviewerName({ name, fingerprint = "" }: Partial<Reviewer>): string {
  return name === undefined ? shortHash(fingerprint) : revealOnOneLine(name);
}

export async function trustReviewer(fingerprint: string): Promise<void> {
  const outcome = await attempt("trustReviewer", { fingerprint });
  if (outcome.ok && outcome.value === "trusted") {
    showToast({ tone: "success", message: "The reviewer's key is trusted." });
  }
}

export async function revokeReviewer(fingerprint: string): Promise<void> {
  const outcome = await attempt("revokeReviewer", { fingerprint });
  if (outcome.ok) {
    const { length } = outcome.value;
    const hint =
      length > 0 ? `Disabled ${count(length, "extension")} enabled on their word.` : undefined;
    showToast({ tone: "info", message: "The reviewer's key is no longer trusted.", hint });
  }
}

export async function signReview(
  review: Review,
  signed: Boundary[],
  expires?: string,
): Promise<void> {
  const boundaries = signed.map(({ id, hash }) => ({ id, hash }));
  const outcome = await attempt("signReview", {
    ref: refOf(review),
    digest: review.digest,
    boundaries,
    expires,
  });
  if (outcome.ok && outcome.value !== null) {
    const hint = "Commit the record in .codeagent, for your team to see.";
    showToast({ tone: "success", message: `Signed a review of ${review.name}.`, hint });
  }
}

export async function withdrawReview(review: Review): Promise<void> {
  const outcome = await attempt("withdrawReview", { ref: refOf(review) });
  if (outcome.ok && outcome.value !== null) {
    const hint = "Commit the withdrawal in .codeagent, for your team to see.";
    showToast({ tone: "info", message: `Withdrew your reviews of ${review.name}.`, hint });
  }
}

export async function writeLockfile(): Promise<void> {
  const outcome = await attempt("writeLockfile", {});
  if (outcome.ok) {
    const { length } = outcome.value.withoutOrigin;
    const folders = `, and the folders of ${count(length, "extension")} that teammates cannot fetch`;
    const hint = `Commit it${length > 0 ? folders : ""}.`;
    showToast({ tone: "success", message: `Wrote ${LOCKFILE}.`, hint });
  }
}

export async function restoreLocked(): Promise<void> {
  const outcome = await fetching("Restoring from the lockfile…", call("restoreLocked", {}));
  if (!outcome.ok) {
    showToast({ tone: "danger", message: outcome.error.message, hint: outcome.error.hint });
  } else if (outcome.value !== null) {
    const { restored } = outcome.value;
    const waiting = restored.filter(({ status }) => status !== "enabled");
    const link = { label: `Review ${subjectOf(waiting)}`, run: () => reviewInstalled(waiting) };
    showToast({
      tone: "success",
      message: `Restored ${count(restored.length, "extension")}.`,
      ...(waiting.length > 0 && { hint: "A lockfile approves nothing.", link }),
    });
  }
}
