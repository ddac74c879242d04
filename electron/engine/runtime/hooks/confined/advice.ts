import { type Hint, hintText, suggestIn } from "../../../../../shared/hint.ts";
import { type Cause, likelyCause } from "../../confinement/cause.ts";
import type { Owner } from "./owner.ts";

export const LEFT_OUT: Cause = {
  text: "may put only plain variables into CLAUDE_ENV_FILE, so other lines were left out",
  words: ["--unconfined"],
};

function stepFor({ workspace, id }: Owner, boundary: string, { text, words }: Cause): Hint {
  const scope = workspace.personal ? workspace : undefined;
  const sentences = `It is confined, and ${text}. Only if you trust it with more, widen its access.`;
  return suggestIn(scope, sentences, "approve", { kind: "plugin", id }, boundary, ...words);
}

export function adviceOn(owner: Owner, boundary: string, cause: Cause): string {
  const step = hintText(stepFor(owner, boundary, cause));
  return `From Plugseal, about ${boundary} of ${owner.id}, for the user to decide. ${step}`;
}

/** The cause and the step, if what a hook said as it failed points at its confinement. */
export function adviceOnFailure(owner: Owner, boundary: string, said: string): string | undefined {
  const cause = likelyCause(said, owner.access);
  return cause && adviceOn(owner, boundary, cause);
}
