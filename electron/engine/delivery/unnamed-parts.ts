import { reviewAndApprove } from "../../../shared/common-hints.ts";
import type { OmittedPart } from "../../../shared/delivery.ts";
import type { Contribution } from "../../../shared/extension.ts";
import { examine } from "../review/examine.ts";
import type { Approved, Sealed } from "../trust/approved.ts";
import { meanwhile, wasRevoked } from "../trust/blocker.ts";
import { isApproved } from "../trust/boundaries.ts";
import { labelOf } from "./forms/dialects.ts";
import type { Forms } from "./forms/forms.ts";

/** The boundaries that it waits for, if its package has them. */
function boundariesOf({ kind, name }: Contribution): string[] {
  return [
    ...(kind.startsWith("program-") ? ["native-code"] : []),
    ...(kind === "hook" || kind === "program-hook" ? [`hook:${name}`] : []),
  ];
}

function unapprovedCode(sealed: Approved<Sealed>): OmittedPart[] {
  const { content, record } = sealed;
  const runs = content.extension.contributions.filter((each) => boundariesOf(each).length > 0);
  const boundaries = runs.length > 0 ? examine(content).boundaries : [];
  const open = new Set(boundaries.filter((each) => !isApproved(record, each)).map(({ id }) => id));
  return runs.flatMap((each): OmittedPart[] => {
    const id = boundariesOf(each).find((boundary) => open.has(boundary));
    if (id === undefined) {
      return [];
    }
    const state = wasRevoked(record, id) ? "Its approval was revoked." : "It is not approved.";
    const reason = [state, meanwhile(sealed, id)].filter(Boolean).join(" ");
    return [
      { part: labelOf(each), cause: "unapproved", reason, hint: reviewAndApprove(record, id) },
    ];
  });
}

/**
 * What no agent gets, where its forms do not say so already: hooks and programs that lack an
 * approval, and whatever the format's reader left out.
 */
export function unnamedParts(sealed: Approved<Sealed>, forms: Forms): OmittedPart[] {
  const named = new Set(forms.omissions.map(({ part }) => part));
  const unread = sealed.content.extension.omissions.map(({ file: _, ...omitted }) => omitted);
  const parts = forms.blocker === undefined ? [...unapprovedCode(sealed), ...unread] : [];
  return parts.filter(({ part }) => !named.has(part));
}
