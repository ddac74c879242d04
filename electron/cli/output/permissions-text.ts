import { blank, suggest } from "../../../shared/hint.ts";
import {
  type Decision,
  type ListedRule,
  type ManagedPolicy,
  MODE_NAMES,
  modeText,
  type PermissionsOverview,
  placeText,
  type RulesFileInfo,
  type Verdict,
} from "../../../shared/permissions.ts";
import { problemLines } from "./failure.ts";
import { advice } from "./hints.ts";
import { columns, indented, section } from "./layout.ts";
import { type Line, type Span, type Style, styled } from "./terminal.ts";

const VERDICT_STYLES: Record<Verdict, Style> = { allow: "green", ask: "yellow", deny: "red" };

function ruleCells(rule: ListedRule): Span[] {
  const { verdict, key, pattern = "", active } = rule;
  const place = active ? placeText(rule) : `${placeText(rule)}, not in effect until approved`;
  const capability = key === verdict ? "command or path" : key.replace("permission.", "");
  return [styled(VERDICT_STYLES[verdict], verdict), capability, pattern, styled("dim", place)];
}

export function pendingLines({ name, loosens, digest }: RulesFileInfo): Line[] {
  return [[styled("bold", name), styled("dim", `  ${digest}`)], ...indented(loosens)];
}

function managedLines({ file, pluginInstall, fastMode, problem }: ManagedPolicy): Line[] {
  const stances = `plugin_install is ${pluginInstall}, and fast_mode is ${fastMode}.`;
  return file === undefined ? [] : [file, stances, ...(problem ? [styled("red", problem)] : [])];
}

export function overviewLines(overview: PermissionsOverview): Line[] {
  const { counts, rules, hostLists, files, notEnforced } = overview;
  const modes = MODE_NAMES.map((name) => [
    modeText(name, overview[name]),
    styled("dim", placeText(overview[name])),
  ]);
  const hosts = hostLists.map((list) => [
    list.value.join(", ") || "none",
    styled("dim", placeText(list)),
  ]);
  const unenforced = notEnforced.map(({ key, reason, ...place }) => [
    key,
    reason,
    styled("dim", placeText({ origin: "user", ...place })),
  ]);
  const pending = files.filter((file) => file.status === "pending");
  return [
    `${counts.allow} allow, ${counts.ask} ask and ${counts.deny} deny rules are in effect, besides the defaults.`,
    ...section("Everything is denied until this is repaired", problemLines(overview.problems)),
    ...section("Rules, in order. A deny wins wherever it stands", columns(rules.map(ruleCells))),
    ...section("Modes", columns(modes)),
    ...section("Hosts that may be reached", columns(hosts)),
    ...section(
      advice(suggest("Awaiting approval.", "permissions approve", blank("file"))),
      pending.flatMap(pendingLines),
    ),
    ...section("Not enforced", columns(unenforced)),
    ...section("Managed policy", managedLines(overview.managed)),
  ];
}

export function decisionLines({ verdict, reason, remedy }: Decision): Line[] {
  return [
    [styled(VERDICT_STYLES[verdict], verdict), "  ", reason],
    ...(remedy ? advice(remedy).split("\n") : []),
  ];
}
