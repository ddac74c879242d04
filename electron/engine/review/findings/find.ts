import type { Extension } from "../../../../shared/extension.ts";
import { revealOnOneLine } from "../../../../shared/hidden-text.ts";
import type { Finding } from "../../../../shared/review.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import { excerptAt, excerptOf } from "./excerpt.ts";
import { RULES, type Rule } from "./rules.ts";
import { maskKnownSecrets } from "./secrets.ts";
import { type FileSubject, type Hit, type Subject, subjectsOf } from "./subject.ts";
import { lineCounter, type Window, windowsOf } from "./windows.ts";

// For each rule and file: how many findings are listed, and how many hits are looked at.
const MAX_LISTED = 10;
const MAX_COUNTED = 1000;
// For each extension: how much active content is spelled out in full.
const MAX_EXACT_LENGTH = MIB;

interface Budget {
  exactLength: number;
}

/** A hit that no longer needs the text in which it was found. */
type Noted = Pick<Hit, "line" | "text"> & Pick<Finding, "excerpt">;

/** What one rule has found in one file. */
interface Tally {
  hits: Noted[];
  counted: number;
}

function findingsByRule(rules: Rule[], files: Iterable<FileSubject>): Finding[] {
  const byRule = rules.map((rule) => ({ rule, findings: [] as Finding[] }));
  const budget = { exactLength: MAX_EXACT_LENGTH };
  for (const subject of files) {
    const tallies = byRule.map((each) => ({ ...each, hits: [], counted: 0 }));
    for (const window of windowsOf(subject)) {
      for (const tally of tallies) {
        collectHits(tally.rule, window, tally);
      }
    }
    for (const tally of tallies.filter(({ counted }) => counted > 0)) {
      tally.findings.push(...findingsOf(tally.rule, subject.file.path, tally, budget));
    }
  }
  return byRule.flatMap(({ findings }) => findings);
}

/** All that a boundary depends on. Only a file that an agent loads can make it execute or grant. */
export function findActive(snapshot: Snapshot, extension: Extension): Finding[] {
  const rules = RULES.filter((rule) => rule.active);
  return findingsByRule(rules, subjectsOf(snapshot, extension, "loaded"));
}

/** What a reviewer should look at, worst first. Runs nothing, and never refuses. */
export function findFindings(
  snapshot: Snapshot,
  extension: Extension,
  active: Finding[] = findActive(snapshot, extension),
): Finding[] {
  const rules = RULES.filter((rule) => !rule.active);
  const all = [...active, ...findingsByRule(rules, subjectsOf(snapshot, extension))];
  const rank = new Map(RULES.map(({ code }, index) => [code, index]));
  return all.sort((a, b) => (rank.get(a.code) ?? 0) - (rank.get(b.code) ?? 0));
}

function findingsOf(rule: Rule, file: string, tally: Tally, budget: Budget): Finding[] {
  const { code, severity, title, reason, active } = rule;
  const base = { code, severity, title, reason, file };
  const hits = byLine(rule, tally.hits);
  const complete = tally.counted <= MAX_COUNTED;

  const findings = hits.slice(0, MAX_LISTED).map((hit): Finding => {
    const exact = active && exactLines(base.file, [hit], budget);
    return { ...base, line: hit.line, excerpt: hit.excerpt, exact };
  });
  const others = hits.slice(MAX_LISTED);
  if (others.length > 0 || !complete) {
    const excerpt = complete
      ? `And ${others.length} more in this file.`
      : "And more in this file, too many to count.";
    const exact = active && exactLines(base.file, others, budget);
    if (!complete) {
      exact?.push(notListed(base.file));
    }
    findings.push({ ...base, line: others[0]?.line, excerpt, exact });
  }
  return findings;
}

/** In the order of the file. Hits that would show the same line count once. */
function byLine<Each extends Pick<Hit, "line">>(rule: Rule, hits: Each[]): Each[] {
  return hits
    .toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0))
    .filter(({ line }, at, all) => rule.active || line === undefined || line !== all[at - 1]?.line);
}

function collectHits(rule: Rule, subject: Window, tally: Tally): void {
  if (subject.isFirst) {
    tally.hits = [];
    tally.counted = 0;
  }
  const found: Hit[] = [];
  for (const hit of tally.counted > MAX_COUNTED ? [] : rule.match(subject)) {
    if (hit.index === undefined ? subject.isFirst : hit.index < subject.end) {
      tally.counted += 1;
      if (tally.counted > MAX_COUNTED) {
        break;
      }
      found.push(hit);
    }
  }
  if (found.length === 0) {
    return;
  }
  const noted = byLine(rule, withLines(subject, found)).map((hit, position) => ({
    line: hit.line,
    text: rule.active && hit.text,
    // A copy, since a slice would keep all of the text that it was cut from.
    excerpt: position < MAX_LISTED ? structuredClone(excerptFor(subject, hit)) : undefined,
  }));
  tally.hits.push(...noted);
}

function withLines(subject: Window, hits: Hit[]): Hit[] {
  const lineAt = lineCounter(subject);
  const { length } = subject.text;
  return hits
    .toSorted((a, b) => (a.index ?? length) - (b.index ?? length))
    .map((hit) => (hit.index === undefined ? hit : { ...hit, line: lineAt(hit.index) }));
}

function excerptFor(
  subject: Subject,
  { index, describe, text = describe?.() }: Hit,
): string | undefined {
  if (text !== undefined) {
    return excerptOf(text);
  }
  return index === undefined ? undefined : excerptAt(subject.text, index);
}

/** Each line of each command, after its place. Where the budget ends, a line says so. */
function exactLines(file: string, hits: Hit[], budget: Budget): string[] {
  const exact: string[] = [];
  for (const { line, text } of hits) {
    const place = line === undefined ? file : `${file}:${line}`;
    if (text === undefined || text.length > budget.exactLength) {
      return [...exact, notListed(place)];
    }
    for (const part of maskKnownSecrets(text.trim()).split(/\r?\n/)) {
      if (budget.exactLength <= 0) {
        return [...exact, notListed(place)];
      }
      const entry = revealOnOneLine(`${place}: ${part}`);
      budget.exactLength -= entry.length;
      exact.push(entry);
    }
  }
  return exact;
}

function notListed(place: string): string {
  return revealOnOneLine(`${place}: (not all of it can be listed here: read the file)`);
}
