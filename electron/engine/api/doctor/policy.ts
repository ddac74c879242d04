import { problemPlace } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import type { ManagedPolicy, RulesFileInfo } from "../../../../shared/permissions.ts";
import { count } from "../../../../shared/wording.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readManagedPolicy } from "../../trust/policy/managed.ts";
import { permissionsOverview } from "../../trust/policy/overview.ts";
import type { Check } from "./check.ts";

function awaitsApproval({ name }: RulesFileInfo): Check {
  return {
    id: `rules/${name}`,
    status: "warning",
    message: `${name} would loosen the rules, and only tightens them until it is approved.`,
    hint: suggest("Review and approve it.", "permissions approve", name),
  };
}

export function checkRules(workspace: Workspace): Check[] {
  const id = "rules";
  const { files, problems } = permissionsOverview(workspace);
  const pending = files.filter(({ status }) => status === "pending").map(awaitsApproval);
  const [problem] = problems;
  if (problem === undefined) {
    const message = `Permissions come from the defaults and ${count(files.length, "rules file")}.`;
    return [{ id, status: "ok", message }, ...pending];
  }
  const found = problems.map((each) => `${problemPlace(each)}: ${each.message}`).join(" ");
  const message = `Everything is denied until the rules can be read. ${found}`;
  return [{ id, status: "failed", message, hint: problem.fix }, ...pending];
}

function teamLimits({ requiredReviewers, strictProfile, allowedSources }: ManagedPolicy): string[] {
  const limits = {
    required_reviewers: requiredReviewers,
    strict_profile: strictProfile,
    allowed_sources: allowedSources,
  };
  return Object.entries(limits)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key} is ${JSON.stringify(value)}.`);
}

export function checkManagedPolicy(): Check[] {
  const id = "policy";
  const policy = readManagedPolicy();
  const { file, problem, pluginInstall, fastMode } = policy;
  const settings = `plugin_install is ${pluginInstall}; fast_mode is ${fastMode} (Plugseal has no fast mode).`;
  if (problem !== undefined) {
    const hint = "Ask whoever manages this machine to repair the managed policy.";
    const message = `${problem} So ${settings} Nothing can be imported or approved.`;
    return [{ id, status: "failed", message, hint }];
  }
  const source = file === undefined ? "No managed policy" : `Managed policy ${file}`;
  return [{ id, status: "ok", message: [`${source}:`, settings, ...teamLimits(policy)].join(" ") }];
}
