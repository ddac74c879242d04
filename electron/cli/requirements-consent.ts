import { Refusal } from "../../shared/failure.ts";
import { partName, partTitle } from "../../shared/part-names.ts";
import {
  PACKAGE,
  type PartAnswer,
  type PartQuestion,
  type RequiredPlugin,
} from "../../shared/requirements.ts";
import { count } from "../../shared/wording.ts";
import type { Proposal } from "../engine/api/decide.ts";
import { ask, requireYes } from "./ask.ts";
import { type ConsentOptions, mayAskAbout } from "./consent.ts";
import { columns, section } from "./output/layout.ts";
import { nameOf, questionLines } from "./output/requirements-text.ts";
import { reviewLines } from "./output/review.ts";
import { type Line, print } from "./output/terminal.ts";

export function answerTo(
  { extension, id, hash }: PartQuestion,
  { acceptRisk }: ConsentOptions,
): PartAnswer {
  return { extension, id, hash, acceptRisk };
}

async function askAbout(
  plugin: RequiredPlugin,
  { shown }: Proposal<"requirements">,
  options: ConsentOptions,
): Promise<PartAnswer[]> {
  const answers: PartAnswer[] = [];
  const settled = new Set(plugin.questions.filter((each) => each.approved).map(({ id }) => id));
  for (const question of plugin.questions.filter(({ approved }) => !approved)) {
    const { extension, id, needs, boundary, obstacle } = question;
    const lacking = needs.find((need) => !settled.has(need));
    if (lacking !== undefined) {
      print([`${partTitle(id)} is not offered, because it needs the ${partName(lacking)}.`]);
      continue;
    }
    const whole = id === PACKAGE ? shown.get(extension) : undefined;
    print(["", ...(whole ? reviewLines(whole) : questionLines(question))]);
    const what = id === PACKAGE ? "exactly these bytes" : `the ${partName(id)}`;
    const mayAsk = obstacle === undefined && (!boundary || mayAskAbout(boundary, options));
    if (mayAsk && (await ask(`Approve ${what} of ${nameOf(plugin)}?`))) {
      settled.add(id);
      answers.push(answerTo(question, options));
    }
  }
  return answers;
}

export function answerLines(answers: PartAnswer[]): Line[] {
  return columns(answers.map(({ extension, id, hash }) => [extension, partName(id), hash]));
}

/** A question for each pending part, then one for the set. Until that, nothing is written. */
export async function askAnswers(
  opened: Proposal<"requirements">,
  options: ConsentOptions,
): Promise<PartAnswer[]> {
  const { requirements } = opened;
  const answers: PartAnswer[] = [];
  for (const plugin of requirements.plugins) {
    answers.push(...(await askAbout(plugin, opened, options)));
  }
  const subject = { extension: requirements.root };
  if (answers.length === 0) {
    throw new Refusal("declined", "You approved nothing.", "Nothing was changed.").about(subject);
  }
  opened.check(answers);
  print(section("You said yes to", answerLines(answers)));
  await requireYes(`Record ${count(answers.length, "approval")}, and no others?`, subject);
  return answers;
}
