import {
  type Decision,
  type Operation,
  placeText,
  type Rule,
  type Verdict,
} from "../../../../shared/permissions.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Waiver } from "../approved-tools.ts";
import type { Effective } from "./effective.ts";
import { hostOf } from "./hosts.ts";
import { limitDenial, modeDenial } from "./limits.ts";
import { ownConfig } from "./locations.ts";
import { allowingRule, changeRule } from "./remedy.ts";
import { ruleText } from "./rules.ts";
import { shellSubjects } from "./shell-subjects.ts";
import {
  namedSubject,
  pathSubject,
  programSubject,
  type Subject,
  serverSubject,
} from "./subjects.ts";

const OUTCOMES: Record<Verdict, string> = {
  allow: "is allowed by",
  ask: "needs a yes, under",
  deny: "is denied by",
};

const START: Rule = { verdict: "allow", key: "boundary", origin: "default" };
const SANDBOXED: Rule = { verdict: "allow", key: "sandboxed", origin: "default" };
const OWN_CALL: Rule = { verdict: "allow", key: "native-code", origin: "default" };
const OPAQUE: Rule = { verdict: "ask", key: "opaque", origin: "default" };

const WAIVED: Record<Waiver, string> = {
  "agent-asks": "you chose that your agent asks",
  always: "you chose to allow it always",
  picked: "you pick a prompt yourself",
};

interface Ruling {
  rule: Rule;
  subject: Subject;
}

function subjectsOf(operation: Operation, root: string): { subjects: Subject[]; opaque?: boolean } {
  switch (operation.type) {
    case "read":
    case "edit":
      return { subjects: [pathSubject(operation.type, root, operation.path)] };
    case "bash":
      return shellSubjects(operation.command);
    case "skill":
      return { subjects: [namedSubject("skill", `The skill ${operation.name}`, operation.name)] };
    case "mcp":
      return { subjects: [serverSubject(operation)] };
    case "program":
      return { subjects: [programSubject(operation)] };
    case "connect": {
      const host = hostOf(operation.url) ?? "";
      return { subjects: [namedSubject("webfetch", `Connecting to ${host}`, host)] };
    }
  }
}

function matches({ verdict, pattern }: Rule, subject: Subject): boolean {
  if (pattern === undefined) {
    return true;
  }
  return verdict === "allow" ? subject.allowedBy(pattern) : subject.restrictedBy(pattern);
}

/** Deny beats allow. Otherwise the first rule that matches wins. */
function ruleFor(subject: Subject, rules: Rule[]): Rule {
  const rule =
    rules.find((each) => each.verdict === "deny" && matches(each, subject)) ??
    rules.find((each) => each.verdict !== "deny" && matches(each, subject));
  if (rule === undefined) {
    throw new Error(`No default covers ${subject.capability}.`);
  }
  if (rule.verdict === "ask" && rule.origin === "project") {
    // A yes to the project's broad rule must not answer for a narrower one of the user's.
    const own = ruleFor(
      subject,
      rules.filter(({ origin }) => origin !== "project"),
    );
    return own.verdict === "ask" && own.origin === "user" ? own : rule;
  }
  return rule;
}

/** The strictest ruling on any part of the operation. */
function rulingOn(operation: Operation, effective: Effective, root: string): Ruling {
  const { subjects, opaque } = subjectsOf(operation, root);
  const capability = subjects[0]?.capability;
  const rules = effective.rules
    .filter(({ active, capabilities }) => active && capabilities.some((c) => c === capability))
    .map(({ rule }) => rule);
  const rulings = subjects.map((subject) => ({ subject, rule: ruleFor(subject, rules) }));
  const ruling =
    rulings.find(({ rule }) => rule.verdict === "deny") ??
    rulings.find(({ rule }) => rule.verdict === "ask") ??
    rulings[0];
  if (ruling === undefined) {
    throw new Error("An operation has at least one subject.");
  }

  const { rule, subject } = ruling;
  if (operation.type === "mcp" && operation.tool === undefined && rule.verdict !== "deny") {
    return { rule: START, subject };
  }
  if (operation.type === "program" && rule.origin === "default") {
    const unsandboxed = operation.by === "user" ? OWN_CALL : rule;
    return { rule: operation.sandboxed ? SANDBOXED : unsandboxed, subject };
  }
  // What cannot be read might be the very thing that a pattern restricts.
  const restricted = rules.some((each) => each.pattern !== undefined && each.verdict !== "allow");
  const undecided = rule.origin === "default" || (rule.verdict === "allow" && restricted);
  return opaque && undecided ? { rule: OPAQUE, subject } : ruling;
}

function reasonFor({ rule, subject }: Ruling): string {
  if (rule === START) {
    return `${subject.label} is allowed once it is approved, as no rule denies it.`;
  }
  if (rule === SANDBOXED) {
    return `${subject.label} is allowed, as it runs in the sandbox and no rule covers it.`;
  }
  if (rule === OWN_CALL) {
    return `${subject.label} is allowed, as you make the call yourself and no rule covers it.`;
  }
  if (rule === OPAQUE) {
    return "This command needs a yes, because what it does is known only when it runs.";
  }
  const note = rule.note === undefined ? "" : ` (${rule.note})`;
  const outcome = OUTCOMES[rule.verdict];
  return `${subject.label} ${outcome} ${ruleText(rule)} in ${placeText(rule)}${note}.`;
}

export function decide(
  operation: Operation,
  effective: Effective,
  workspace: Workspace,
  waiver?: Waiver,
): Decision {
  const denial = limitDenial(operation, effective, workspace.root);
  if (denial !== undefined) {
    return denial;
  }
  const ruling = rulingOn(operation, effective, workspace.root);
  const { rule, subject } = ruling;
  if (waiver !== undefined && rule.verdict === "ask" && rule.origin === "default") {
    const reason = `${subject.label} is allowed, as ${WAIVED[waiver]} and no rule covers it.`;
    return { verdict: "allow", rule: { verdict: "allow", key: waiver, origin: "default" }, reason };
  }
  const decision = { verdict: rule.verdict, rule, reason: reasonFor(ruling) };
  if (rule.verdict !== "ask") {
    return rule.verdict === "allow" ? decision : { ...decision, remedy: changeRule(rule) };
  }
  const remedy = allowingRule(rule, subject, ownConfig(workspace).path);
  if (effective.modes.approvalPolicy.value === "never") {
    const what = `${subject.label} would need a yes, and so it`;
    return { ...modeDenial(effective.modes, "approvalPolicy", what), remedy };
  }
  return { ...decision, remedy };
}
