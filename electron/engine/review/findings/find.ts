import type { Extension } from "../../../../shared/extension.ts";
import { revealOnOneLine } from "../../../../shared/hidden-text.ts";
import type { Finding } from "../../../../shared/review.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import { excerptAt, excerptOf } from "./excerpt.ts";
import { RULES, type Rule } from "./rules.ts";
import { maskKnownSecrets } from "./secrets.ts";
import { type Hit, type Subject, subjectsOf } from "./subject.ts";

// For each rule and file: how many findings are listed, and how many hits are looked at.
const MAX_LISTED = 10;
const MAX_COUNTED = 1000;
// For each extension: how much active content is spelled out in full.
const MAX_EXACT_LENGTH = MIB;

interface Budget {
  exactLength: number;
}

function findingsByRule(rules: Rule[], subjects: Iterable<Subject>): Finding[] {
  const byRule = rules.map((rule) => ({ rule, findings: [] as Finding[] }));
  const budget = { exactLength: MAX_EXACT_LENGTH };
  for (const subject of subjects) {
    for (const { rule, findings } of byRule) {
      findings.push(...applyRule(rule, subject, budget));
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

function applyRule(rule: Rule, subject: Subject, budget: Budget): Finding[] {
  const { code, severity, title, reason, active } = rule;
  const base = { code, severity, title, reason, file: subject.file.path };
  const { hits, complete } = collectHits(rule, subject);

  const findings = hits.slice(0, MAX_LISTED).map((hit): Finding => {
    const exact = active && exactLines(base.file, [hit], budget);
    return { ...base, line: hit.line, excerpt: excerptFor(subject, hit), exact };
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

/** In the order of the file, with their lines. Hits that would show the same line count once. */
function collectHits(rule: Rule, subject: Subject): { hits: Hit[]; complete: boolean } {
  const found: Hit[] = [];
  let complete = true;
  for (const hit of rule.match(subject)) {
    if (found.length === MAX_COUNTED) {
      complete = false;
      break;
    }
    found.push(hit);
  }
  const numbered = withLines(subject.text, found).sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const hits = numbered.filter((hit, position) => {
    const previous = numbered[position - 1];
    return rule.active || hit.line === undefined || hit.line !== previous?.line;
  });
  return { hits, complete };
}

function withLines(text: string, hits: Hit[]): Hit[] {
  let line = 1;
  let lineEnd = text.indexOf("\n");
  return hits
    .toSorted((a, b) => (a.index ?? text.length) - (b.index ?? text.length))
    .map((hit) => {
      if (hit.index === undefined) {
        return hit;
      }
      while (lineEnd !== -1 && lineEnd < hit.index) {
        line += 1;
        lineEnd = text.indexOf("\n", lineEnd + 1);
      }
      return { ...hit, line };
    });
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
