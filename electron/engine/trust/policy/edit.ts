import { Refusal } from "../../../../shared/failure.ts";
import { suggest } from "../../../../shared/hint.ts";
import {
  type EditEffect,
  MODE_NAMES,
  type Rule,
  type RulesEdit,
} from "../../../../shared/permissions.ts";
import { changeToml, type TomlChange } from "../../base/config/toml-edit.ts";
import { isTable, parseToml } from "../../base/config/toml-outline.ts";
import { withLock } from "../../base/files/lock.ts";
import { replaceFile } from "../../base/files/replace-file.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import type { Workspace } from "../../base/workspace.ts";
import { appendToJournal } from "../../state/journal/journal.ts";
import { userModes } from "./effective.ts";
import { ownConfig, rulesLocations } from "./locations.ts";
import { isLooser } from "./modes.ts";
import { assertWithinLimit, readRulesBytes, rulesText } from "./read-bytes.ts";
import type { Rules } from "./rules.ts";
import { MAX_PATTERN_LENGTH } from "./rules-document.ts";
import { loadRulesFile, parseRules } from "./rules-file.ts";

const BOM = Buffer.from("\ufeff");
const LOOSENESS = { deny: 0, ask: 1, allow: 2 };

type RuleEdit = Exclude<RulesEdit, { key: "approval_policy" | "sandbox_mode" }>;

interface Plan extends EditEffect {
  before: Buffer;
  after: Buffer;
}

function isRuleEdit(edit: RulesEdit): edit is RuleEdit {
  return edit.key !== "approval_policy" && edit.key !== "sandbox_mode";
}

function patternOf(edit: RuleEdit): string | undefined {
  const pattern = edit.pattern?.trim();
  if (pattern === "" || (pattern?.length ?? 0) > MAX_PATTERN_LENGTH) {
    const message = `A pattern has from 1 to ${MAX_PATTERN_LENGTH} characters.`;
    throw new Refusal(
      "invalid-input",
      message,
      "Write what it should match, such as `git diff *`.",
    );
  }
  return pattern;
}

/** A capability is one verdict or a table, never both. In a table, that verdict is `"*"`. */
function ruleChanges(text: string, edit: RuleEdit): TomlChange[] {
  const { key, value } = edit;
  const pattern = patternOf(edit);
  const path = ["permission", key];
  const { permission } = parseToml(text);
  const present = isTable(permission) ? permission[key] : undefined;
  if (pattern === undefined) {
    return [{ path: isTable(present) ? [...path, "*"] : path, value }];
  }
  const written = Object.keys(isTable(present) ? present : {}).find(
    (each) => each.trim() === pattern,
  );
  const place = pattern === "*" ? "last" : "first";
  const change: TomlChange = { path: [...path, written ?? pattern], value, place };
  if (typeof present === "string" && value !== undefined) {
    return [{ path }, { path: [...path, "*"], value: present }, change];
  }
  return [change];
}

function editedText(file: string, text: string, edit: RulesEdit): string {
  const changes = isRuleEdit(edit)
    ? ruleChanges(text, edit)
    : [{ path: [edit.key], value: edit.value }];
  return changes.reduce((current, change) => {
    const changed = changeToml(current, change);
    if (changed === undefined) {
      const message = `${file} is laid out in a way that Plugseal cannot edit without rewriting it.`;
      throw new Refusal("invalid-input", message, "Make this change in an editor.");
    }
    return changed;
  }, text);
}

function ruleOf({ rules }: Rules, edit: RuleEdit): Rule | undefined {
  const pattern = patternOf(edit) ?? "*";
  const key = `permission.${edit.key}`;
  return rules.find(({ rule }) => rule.key === key && (rule.pattern ?? "*") === pattern)?.rule;
}

function ruleLoosens(before: Rule | undefined, after: Rule | undefined): boolean {
  if (before === undefined) {
    return after?.verdict === "allow";
  }
  // Without the rule, a later one may allow.
  return LOOSENESS[after?.verdict ?? "allow"] > LOOSENESS[before.verdict];
}

function modesLoosen(workspace: Workspace, before: Rules, after: Rules): boolean {
  const own = ownConfig(workspace).path;
  const below = rulesLocations(workspace)
    .filter(({ origin, path }) => origin === "user" && path !== own)
    .flatMap((location) => loadRulesFile(location) ?? []);
  const was = userModes([before, ...below]);
  const now = userModes([after, ...below]);
  return MODE_NAMES.some((name) => isLooser(now[name], was[name]));
}

function summaryOf(edit: RulesEdit): string {
  const pattern = isRuleEdit(edit) ? patternOf(edit) : undefined;
  const key = isRuleEdit(edit) ? `permission.${edit.key}` : edit.key;
  const entry = pattern === undefined ? key : `${key} ${JSON.stringify(pattern)}`;
  return edit.value === undefined ? `Remove ${entry}.` : `Set ${entry} to "${edit.value}".`;
}

function planEdit(workspace: Workspace, edit: RulesEdit): Plan {
  const location = ownConfig(workspace);
  const file = location.path;
  const before = readRulesBytes(file) ?? Buffer.of();
  const text = rulesText(file, before);
  const was = parseRules(location, text);
  const edited = editedText(file, text, edit);
  const now = parseRules(location, edited);
  if (edit.value === undefined && edited === text) {
    const hint = suggest("See which file holds it.", "permissions");
    throw new Refusal("not-found", `${file} has no such entry.`, hint);
  }

  const mark = before.subarray(0, BOM.length).equals(BOM) ? BOM : Buffer.of();
  const after = Buffer.concat([mark, Buffer.from(edited)]);
  assertWithinLimit(file, after.length);
  const loosens = isRuleEdit(edit)
    ? ruleLoosens(ruleOf(was, edit), ruleOf(now, edit))
    : modesLoosen(workspace, was, now);
  return { file, summary: summaryOf(edit), loosens, before, after };
}

/** What an edit would do. Nothing is written. */
export function editEffect(workspace: Workspace, edit: RulesEdit): EditEffect {
  const { file, summary, loosens } = planEdit(workspace, edit);
  return { file, summary, loosens };
}

/** Changes Plugseal's own `config.toml`. An edit that loosens must have been `confirmed`. */
export function editRules(
  workspace: Workspace,
  edit: RulesEdit,
  confirmed: boolean,
): Promise<EditEffect> {
  return withLock(workspace.home, async ({ assertHeld }) => {
    const { before, after, ...effect } = planEdit(workspace, edit);
    const { file } = effect;
    if (effect.loosens && !confirmed) {
      const message = "This change would loosen your rules, and it was not confirmed.";
      throw new Refusal("approval-required", message, "Make it again, and confirm it.");
    }
    if (after.equals(before)) {
      return effect;
    }
    assertHeld();
    const detail = { file, field: edit.key, digest: sha256(after) };
    appendToJournal(workspace, [{ kind: "rules-edited", detail }]);
    replaceFile(file, after, undefined, () => {
      // An editor takes no lock.
      if (!before.equals(readRulesBytes(file) ?? Buffer.of())) {
        throw new Refusal(
          "busy",
          `${file} was saved meanwhile. It was left as it is.`,
          "Try again.",
        );
      }
    });
    return effect;
  });
}
