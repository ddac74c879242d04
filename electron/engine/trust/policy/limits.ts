import { type Problem, problemPlace } from "../../../../shared/failure.ts";
import type { Hint } from "../../../../shared/hint.ts";
import {
  type Decision,
  MODE_KEYS,
  modeText,
  type Operation,
  placeText,
  type Rule,
} from "../../../../shared/permissions.ts";
import { byteSize } from "../../../../shared/wording.ts";
import { isInside } from "../../base/files/inside.ts";
import type { Effective } from "./effective.ts";
import { coversHost, hostOf } from "./hosts.ts";
import { isOffline } from "./modes.ts";
import type { Modes } from "./rules.ts";

const MAX_COMMAND_LENGTH = 128 * 1024;

export function builtInDenial(key: string, reason: string, remedy: Hint): Decision {
  return { verdict: "deny", rule: { verdict: "deny", key, origin: "default" }, reason, remedy };
}

function problemDenial(problem: Problem, effective: Effective): Decision {
  const { file, line, message, fix } = problem;
  const origin = effective.files.find((each) => each.path === file)?.origin ?? "user";
  return {
    verdict: "deny",
    rule: { verdict: "deny", key: "invalid", origin, file, line },
    reason: `Everything is denied until ${problemPlace(problem)} is repaired. ${message}`,
    remedy: fix,
  };
}

export function modeDenial(modes: Modes, name: keyof Modes, what: string): Decision {
  const { origin, file, line } = modes[name];
  const rule: Rule = { verdict: "deny", key: MODE_KEYS[name], origin, file, line };
  return {
    verdict: "deny",
    rule,
    reason: `${what} is denied by ${modeText(name, modes[name])} in ${placeText(rule)}.`,
    remedy: `Change ${rule.key} in ${placeText(rule)}.`,
  };
}

function connectionDenial(url: string, { modes, hostLists }: Effective): Decision | undefined {
  const host = hostOf(url);
  if (host === undefined) {
    return builtInDenial("url", "That is not a URL with a host.", "Start it with https://.");
  }
  const what = `Connecting to ${host}`;
  if (isOffline(modes)) {
    return modeDenial(modes, "networkAccess", what);
  }
  const list = hostLists.find(({ value }) => !coversHost(value, host));
  if (list === undefined) {
    return undefined;
  }
  const { origin, file, line } = list;
  return {
    verdict: "deny",
    rule: { verdict: "deny", key: "sandbox.allow", origin, file, line },
    reason: `${what} is denied, because ${file} does not list it.`,
    remedy: `Add "${host}" to allow in ${placeText(list)}.`,
  };
}

/** The denials that no allow rule lifts: a broken file, a mode, and the workspace's edge. */
export function limitDenial(
  operation: Operation,
  effective: Effective,
  root: string,
): Decision | undefined {
  const [problem] = effective.problems;
  const { modes } = effective;
  const { type } = operation;
  if (problem !== undefined) {
    return problemDenial(problem, effective);
  }
  if ((type === "read" || type === "edit") && !isInside(root, operation.path)) {
    const reason = `${operation.path} is outside the workspace, which file tools never leave.`;
    return builtInDenial("workspace", reason, `Use a path inside ${root}.`);
  }
  if ((type === "edit" || type === "bash") && modes.sandboxMode.value === "read-only") {
    return modeDenial(modes, "sandboxMode", type === "edit" ? "Editing" : "The shell");
  }
  if (type === "bash" && operation.command.length > MAX_COMMAND_LENGTH) {
    const reason = `The command is longer than ${byteSize(MAX_COMMAND_LENGTH)}.`;
    return builtInDenial("length", reason, "Put it in a script, and run that.");
  }
  return type === "connect" ? connectionDenial(operation.url, effective) : undefined;
}
