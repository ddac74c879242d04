import type { OpenReview } from "../engine/api/review.ts";
import { isYes, prompt } from "./ask.ts";
import { section } from "./output/layout.ts";
import { contentLines, reviewLines } from "./output/review.ts";
import { fileLines } from "./output/review-text.ts";
import { type Line, print } from "./output/terminal.ts";

export const HOW_TO_READ =
  'Before you answer, type a path to read that file, "files" to list them, or "full" for everything.';

export function requestedLines(shown: OpenReview, request: string): Line[] {
  if (request === "full") {
    return ["", ...reviewLines(shown)];
  }
  if (request === "files") {
    return fileLines(shown.review);
  }
  // With `./`, a file can be read whose name is one of the answers.
  const path = request.replace(/^\.\//, "").normalize("NFC");
  return shown.review.files.some((file) => file.path === path)
    ? section(path, contentLines(shown, path))
    : [`It has no file or part ${path}. Answer y or n.`, HOW_TO_READ];
}

/** Lets a prompt take answers of its own, which may change its question. */
interface Changing {
  question(): string;
  /** False when what was typed is not meant for it. */
  take(typed: string): boolean;
}

/** Asks until the answer is a yes or a no. What it shows meanwhile is the bytes under review. */
export async function askReading(
  shown: OpenReview,
  { question, take }: Changing,
): Promise<boolean> {
  for (;;) {
    const answer = await prompt(question());
    if (isYes(answer) || /^(no?)?$/i.test(answer)) {
      return isYes(answer);
    }
    if (!take(answer)) {
      print(requestedLines(shown, answer));
    }
  }
}
