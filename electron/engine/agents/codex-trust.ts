import { join } from "node:path";
import { sameValue, valueAt } from "../base/config/values.ts";
import { canonicalHash } from "../base/snapshot/hash.ts";
import { forbidden, type Restriction, type Rule, type Scene, untrusted } from "./restriction.ts";
import { listIn, readSettings } from "./settings.ts";

const SESSION_END_SECONDS = 3;

/** The folder's own entry decides, or else that of its repository. No other folder above counts. */
export function codexTrust({ workspace, user, repository }: Scene): Rule {
  const { value } = readSettings(join(user, "config.toml"));
  const level = [workspace.root, repository ?? workspace.root]
    .map((folder) => valueAt(value, ["projects", folder, "trust_level"]))
    .find((each) => each !== undefined);
  const waiting = untrusted(
    "Codex waits until you trust this folder.",
    level === undefined
      ? "Start Codex here, and answer yes when it asks."
      : `Set trust_level to "trusted" for this folder in ${join(user, "config.toml")}.`,
  );
  return ({ kind }) => (level === "trusted" || kind === "skill" ? undefined : waiting);
}

function eventKey(event: string): string {
  return event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
}

/** Codex hashes a hook as it would run it, with its defaults filled in. */
export function codexHookHash(event: string, group: unknown): string {
  const field = (name: string): unknown => valueAt(group, ["hooks", 0, name]);
  const seconds = Number(field("timeout"));
  const hook = {
    type: "command",
    command: (process.platform === "win32" && field("commandWindows")) || field("command"),
    timeout: event === "SessionEnd" ? Math.min(seconds, SESSION_END_SECONDS) : seconds,
    async: field("async") ?? false,
    statusMessage: field("statusMessage"),
  };
  const matcher = valueAt(group, ["matcher"]);
  return `sha256:${canonicalHash({ event_name: eventKey(event), matcher, hooks: [hook] })}`;
}

/** It keeps the user's trust in a hook by the hook's place in its file, with a hash. */
export function codexHookTrust({ user, hooksFile = "", hookEntries }: Scene): Rule {
  const hooks = readSettings(hooksFile);
  const config = readSettings(join(user, "config.toml"));

  function restrictionOn({ event, group }: Scene["hookEntries"][number]): Restriction | undefined {
    const groups = listIn(valueAt(hooks.value, ["hooks", event]));
    const index = groups.findIndex((each) => sameValue(each, group));
    const key = `${hooks.file}:${eventKey(event)}:${index}:0`;
    const state = valueAt(config.value, ["hooks", "state", key]);
    if (valueAt(state, ["enabled"]) === false) {
      const reason = `Plugseal's ${event} hook is switched off in Codex.`;
      return forbidden(reason, "Open /hooks in Codex, and switch it on.");
    }
    const reason = `Codex skips Plugseal's ${event} hook until you trust it.`;
    return valueAt(state, ["trusted_hash"]) === codexHookHash(event, group)
      ? undefined
      : untrusted(reason, "Open /hooks in Codex, and trust it.");
  }

  return ({ events = [] }) =>
    hookEntries
      .filter(({ event }) => events.includes(event))
      .map(restrictionOn)
      .find(Boolean);
}
