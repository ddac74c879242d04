import MiniSearch, { type SearchResult } from "minisearch";

const MOST_MATCHES = 3;
/** A match that scores less than this share of the best one is noise beside it. */
const SHARE_OF_BEST = 0.4;

/** Words that any task may hold, and that so say nothing about which skill fits. */
const FILLER = new Set(
  `about after all also an and any are as at be been before but by can check could did do does
  each for from get give has have hello help her here hi his how if in into is it its just let
  like make me more my need new no not now of on one only or our out please should skill so some
  than thank thanks that the their them then there these they thing this those to too up us use
  used user using very want was we were what when where whether which who why will with work
  would you your
  一下 一个 这个 那个 这些 我们 你们 可以 需要 使用 帮助 帮我 什么 怎么 谢谢 你好`.split(/\s+/),
);

// It finds the words of Chinese and Japanese too, which have no spaces between them.
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

export interface Matchable {
  name: string;
  description: string;
  examples?: string[];
}

function tokenize(text: string): string[] {
  const segments = [...segmenter.segment(text.normalize("NFKC").replaceAll("_", " "))];
  return segments.filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
}

/** Enough to make "tests", "tested" and "testing" one term. */
function stem(word: string): string {
  return word.replace(/(?<=[a-z]{3})s$/, "").replace(/(?<=[a-z]{4})(ing|ed|e)$/, "");
}

function processTerm(term: string): string | null {
  const word = term.toLowerCase();
  return word.length < 2 || FILLER.has(word) ? null : stem(word);
}

/** One word in common is chance, unless it is in the skill's name. */
function isTelling({ match }: SearchResult): boolean {
  const fields = Object.values(match);
  const described = fields.filter((found) => found.includes("description"));
  return fields.flat().includes("name") || (fields.length > 1 && described.length > 0);
}

/** Indexes the skills, and returns what finds the few that fit a task, best first. */
export function skillMatcher<Skill extends Matchable>(skills: Skill[]): (task: string) => Skill[] {
  const index = new MiniSearch({
    fields: ["name", "description", "examples"],
    tokenize,
    processTerm,
    searchOptions: { boost: { name: 3, examples: 0.5 } },
  });
  index.addAll(
    skills.map(({ name, description, examples = [] }, id) => ({
      id,
      name,
      description,
      examples: examples.join("\n"),
    })),
  );

  return (task) => {
    const results = index.search(task).filter(isTelling).slice(0, MOST_MATCHES);
    const least = (results[0]?.score ?? 0) * SHARE_OF_BEST;
    return results.filter(({ score }) => score >= least).flatMap(({ id }) => skills[id] ?? []);
  };
}
