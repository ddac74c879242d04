/** The terms of a hook's approval. Each is present only where the hook can have it. */
export interface HookPolicy {
  /** For a guard: its calls go through when it cannot answer, whatever the cause. */
  failOpen?: boolean;
  /** For a vendor guard, which otherwise follows its agent's rules when it fails. */
  failClosed?: boolean;
  /** Whether its yes stands in for the user's. */
  mayGrant?: boolean;
}

export type Term = keyof HookPolicy;

const TERMS: Term[] = ["failOpen", "failClosed", "mayGrant"];

interface PolicyLine {
  text: string;
  isWarning: boolean;
}

export function policyNames({ failOpen, failClosed, mayGrant }: HookPolicy): string[] {
  const names = [failOpen && "fail-open", failClosed && "fail-closed", mayGrant && "may-grant"];
  return names.filter((name) => typeof name === "string");
}

/** The terms that a hook can have, as they would be with this choice. */
export function withChoice(offered: HookPolicy, chosen: HookPolicy = {}): HookPolicy {
  const terms = TERMS.filter((term) => offered[term] !== undefined);
  return Object.fromEntries(terms.map((term) => [term, chosen[term] === true]));
}

/** The terms worth offering. A vendor guard's calls already go through when it fails. */
export function choicesOf(offered: HookPolicy): Term[] {
  const isVendorGuard = offered.failClosed !== undefined;
  return TERMS.filter((term) => offered[term] === false && !(term === "failOpen" && isVendorGuard));
}

function failureText({ failOpen, failClosed }: HookPolicy): string {
  if (failOpen) {
    return "Fail-open: when it cannot answer, its calls go through.";
  }
  return failClosed === false
    ? "A guard: when it fails, your agent's own rules apply, and the call usually goes on."
    : "A guard: when it cannot answer, its calls are blocked.";
}

/** What the terms mean, for a review. */
export function policyLines(policy: HookPolicy): PolicyLine[] {
  const { failOpen, mayGrant } = policy;
  const granting = mayGrant
    ? "May grant: it can allow a call or change your permission rules, and you are not asked."
    : "It can deny a call or change its input, but cannot allow one in your place.";
  return [
    ...(failOpen === undefined ? [] : [{ text: failureText(policy), isWarning: failOpen }]),
    ...(mayGrant === undefined ? [] : [{ text: granting, isWarning: mayGrant }]),
  ];
}
