/** The reason in a hook's JSON denial, if it is one. */
export function denialIn(stdout: string = ""): string | undefined {
  const { decision, reason, hookSpecificOutput: specific = {} } = JSON.parse(stdout || "{}");
  if (specific.permissionDecision === "deny") {
    return specific.permissionDecisionReason;
  }
  return decision === "block" ? reason : specific.decision?.message;
}
