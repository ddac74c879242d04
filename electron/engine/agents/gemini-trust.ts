import { dirname, join } from "node:path";
import { isContainer, valueAt } from "../base/config/values.ts";
import { isInside } from "../base/files/inside.ts";
import { type Rule, type Scene, untrusted } from "./restriction.ts";
import { readSettings } from "./settings.ts";

/** A rule covers all below its folder, and the longest one that covers the project decides. */
function levelOf(rules: unknown, folder: string): unknown {
  return Object.entries(isContainer(rules) ? rules : {})
    .filter(([path, level]) => isInside(level === "TRUST_PARENT" ? dirname(path) : path, folder))
    .sort(([one], [other]) => other.length - one.length)[0]?.[1];
}

export function geminiTrust({ workspace, user }: Scene): Rule {
  const settings = readSettings(join(user, "settings.json")).value;
  const file = process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(user, "trustedFolders.json");
  const level = levelOf(readSettings(file).value, workspace.root);
  const isTrusted =
    valueAt(settings, ["security", "folderTrust", "enabled"]) === false ||
    level === "TRUST_FOLDER" ||
    level === "TRUST_PARENT";
  const waiting = untrusted(
    "Gemini CLI waits until you trust this folder.",
    "Start Gemini CLI here, and trust the folder when it asks, or with /permissions.",
  );
  return () => (isTrusted ? undefined : waiting);
}
