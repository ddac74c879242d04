import { quoteWord } from "../../../shared/command-line.ts";
import type { Candidate, Repository } from "../../../shared/discovery.ts";
import { blank, suggest } from "../../../shared/hint.ts";
import { describeOrigin, originWarnings } from "../../../shared/origin.ts";
import { count } from "../../../shared/wording.ts";
import { readCatalogue } from "../../engine/api/catalogue/catalogue.ts";
import { scan as scanNamed, search as searchGitHub } from "../../engine/api/discover.ts";
import type { GlobalOptions } from "../invocation.ts";
import { advice } from "../output/hints.ts";
import { columns, section, shortened } from "../output/layout.ts";
import { type Span, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { accessOf, type NetworkOptions, type SourceOptions } from "../source.ts";

const NOT_AN_APPROVAL = suggest(
  "Being listed is no approval. A review runs the checks.",
  "review",
  blank("source"),
);

function remarkOn({ description = "", source, listedIn, note, error }: Candidate): Span {
  if (error !== undefined) {
    return styled("red", `Error: ${error.message}`);
  }
  const from = listedIn === undefined ? "" : `From ${source} `;
  return note === undefined
    ? `${from}${shortened(description, 60)}`.trimEnd()
    : styled("yellow", from + note);
}

function placeOf({ path, entry, source, listedIn, name = "" }: Candidate): string {
  if (listedIn !== undefined) {
    return `${listedIn} --entry ${quoteWord(name)}`;
  }
  return source ?? (entry === undefined ? path : `${path} --entry ${quoteWord(entry)}`);
}

function candidateCells(candidate: Candidate): Span[] {
  const { format, name = "" } = candidate;
  return [placeOf(candidate), shortened(name, 40), styled("dim", format), remarkOn(candidate)];
}

export async function scan(text: string, options: SourceOptions): Promise<Report> {
  const { origin, candidates } = await scanNamed(accessOf(options), text, options);
  const summary = `${count(candidates.length, "candidate")} in ${describeOrigin(origin)}`;
  return {
    json: { origin, candidates },
    lines: () => [
      ...columns(candidates.map(candidateCells)),
      ...(candidates.length > 0 ? ["", summary, advice(NOT_AN_APPROVAL)] : [summary]),
      ...originWarnings(origin).map((warning) => styled("yellow", warning)),
    ],
  };
}

function repositoryCells({ name, stars, archived, fork, description = "" }: Repository): Span[] {
  const facts = [count(stars, "star"), archived && "archived", fork && "fork"].filter(Boolean);
  return [name, styled("dim", facts.join(", ")), shortened(description, 60)];
}

export async function search(words: string[], options: NetworkOptions): Promise<Report> {
  const found = await searchGitHub(accessOf(options), words.join(" "));
  const { total, repositories } = found;
  const shown = `${repositories.length} of ${count(total, "repository", "repositories")}.`;
  return {
    json: found,
    lines: () =>
      repositories.length === 0
        ? ["No repository matches. Try fewer words."]
        : [
            ...columns(repositories.map(repositoryCells)),
            "",
            `${shown} See what one holds: plugseal scan <owner/repo>`,
          ],
  };
}

export async function browse({ only }: GlobalOptions): Promise<Report> {
  const catalogue = await readCatalogue();
  const bundled = catalogue.bundled
    .filter(({ kind }) => kind === (only ?? kind))
    .map((item) => ({ ...item, source: `bundled:${item.id}` }));
  const skills = only === "plugin" ? [] : catalogue.builtIn;
  const builtIn = skills.map(({ id, name, description }) => ({ id, name, description }));
  return {
    json: { bundled, builtIn },
    lines: () => [
      advice(suggest("Read any of these.", "review", blank("source"))),
      ...section(
        "Bundled, to install",
        columns(bundled.map((item) => [item.source, styled("dim", item.kind), item.name])),
      ),
      ...section(
        "Built in",
        columns(builtIn.map((skill) => [skill.id, shortened(skill.description, 60)])),
      ),
    ],
  };
}
