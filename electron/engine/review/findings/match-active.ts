import { DEFAULT_PROFILE } from "../../base/snapshot/profile.ts";
import { listItems } from "../../formats/frontmatter.ts";
import type { Setting } from "./settings.ts";
import type { Hit, Subject } from "./subject.ts";

// An argument's placeholder may be replaced by nothing, and the body starts right after `---`.
const PLACEHOLDERS = String.raw`(?:\$\w{1,64}(?:\[\d{1,3}\])?){0,8}`;
const INLINE_SHELL = new RegExp(
  String.raw`!(?<=(?:^|\s|---)${PLACEHOLDERS}!)${PLACEHOLDERS}\x60`,
  "g",
);
const SHELL_FENCE = /(```|~~~)!/g;

const SHELL_TOOL = /^(?:\*|bash|powershell|shell)(?:\(|$)/i;
const HARMLESS_MODE = /^(?:default|plan)$/;

/** Agents match these in the raw text, so one inside a code sample runs as well. */
export function* dynamicShell({ prompt }: Subject): Generator<Hit> {
  for (const match of prompt.matchAll(INLINE_SHELL)) {
    const start = match.index + match[0].length;
    const end = prompt.indexOf("`", start);
    if (end > start) {
      yield { index: match.index, text: prompt.slice(start, end) };
    }
  }
  for (const match of prompt.matchAll(SHELL_FENCE)) {
    const start = match.index + match[0].length;
    const end = prompt.indexOf(match[0].slice(0, -1), start);
    yield { index: match.index, text: prompt.slice(start, end === -1 ? undefined : end) };
  }
}

export function frontmatterHooks(subject: Subject): Hit[] {
  return promptSettings(subject, "hooks").map(settingHit);
}

export function agentServers(subject: Subject): Hit[] {
  return promptSettings(subject, "mcpservers").map(settingHit);
}

export function permissionMode(subject: Subject): Hit[] {
  return promptSettings(subject, "permissionmode")
    .filter(({ value }) => typeof value !== "string" || !HARMLESS_MODE.test(value))
    .map(settingHit);
}

export function preApprovedShell(subject: Subject): Hit[] {
  return promptSettings(subject, "allowedtools").filter(namesShell).map(settingHit);
}

export function preApprovedTools(subject: Subject): Hit[] {
  return promptSettings(subject, "allowedtools")
    .filter((setting) => !namesShell(setting))
    .map(settingHit);
}

export function mcpDependencies(subject: Subject): Hit[] {
  return subject.role === "codex-config" ? settings(subject, "dependencies").map(settingHit) : [];
}

export function unreadableSettings({ settings: { unreadableLine } }: Subject): Hit[] {
  return unreadableLine === undefined ? [] : [{ line: unreadableLine }];
}

/** The manifest, and each file from which the plugin would take servers and hooks. */
export function nestedPlugin({ role, text }: Subject): Hit[] {
  if (role !== "nested-plugin" && role !== "plugin-config") {
    return [];
  }
  const isHuge = text.length > DEFAULT_PROFILE.manifestBytes;
  return [isHuge ? {} : { text: text.replace(/[ \t\r\n]+/g, " ") }];
}

function promptSettings(subject: Subject, name: string): Setting[] {
  return subject.prompt === "" ? [] : settings(subject, name);
}

function settings(subject: Subject, name: string): Setting[] {
  return subject.settings.entries.filter((setting) => setting.name === name && !isEmpty(setting));
}

function isEmpty({ value, parsed }: Setting): boolean {
  return parsed && (typeof value === "string" ? value : Object.keys(value)).length === 0;
}

function namesShell({ value }: Setting): boolean {
  return listItems(value).some((tool) => SHELL_TOOL.test(tool));
}

/** Shows the value as an agent reads it, with its escapes and aliases resolved. */
function settingHit({ key, line, value }: Setting): Hit {
  return { line, text: `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}` };
}
