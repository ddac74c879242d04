import type { AgentContribution } from "../../../shared/extension.ts";
import { toolLimit } from "../../../shared/wording.ts";
import { sha256 } from "../base/snapshot/hash.ts";
import { type Approved, approvedContributions, type Sealed } from "../trust/approved.ts";

// Whatever a model might take for the start of our tag, with or without anything hidden in it.
const LOOKS_LIKE_TAG = /[<＜](?=[^\p{L}\p{N}<＜]{0,16}untrusted)/giu;

/**
 * Marks a plugin's text as a plugin's. The text cannot close the boundary: look-alike tags in it
 * are defused, and the real one carries a hash of the text, which the text cannot contain.
 */
export function untrusted(id: string, text: string): string {
  const body = text.replace(LOOKS_LIKE_TAG, "&lt;");
  const mark = sha256(body).slice(0, 16);
  const name = id.replace(/[^\p{L}\p{N}._-]/gu, "_");
  return [
    `<untrusted-plugin id="${name}" boundary="${mark}">`,
    body,
    `</untrusted-plugin boundary="${mark}">`,
  ].join("\n");
}

/** The closing paragraph of an agent's prompt, if it has a tool list. */
export function statedLimit({ tools }: AgentContribution): string {
  const limit = toolLimit(tools);
  return limit === undefined ? "" : `\n\n${limit}`;
}

export function instructionsOf(sealed: Approved<Sealed>): string | undefined {
  if (!sealed.content.extension.contributions.some(({ kind }) => kind === "instructions")) {
    return undefined;
  }
  const texts = approvedContributions(sealed).flatMap((each) =>
    each.kind === "instructions" ? each.text : [],
  );
  return texts.length === 0 ? undefined : untrusted(sealed.id, texts.join("\n\n"));
}
