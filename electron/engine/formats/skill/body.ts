const MAX_DESCRIPTION = 1024;

const HEADING = /^#{1,6}(\s|$)/;
const RULE = /^(-{3,}|={3,}|\*{3,}|_{3,})$/;
const CODE_FENCE = /^(```|~~~)/;

const FILE_REFERENCES = [
  // A Markdown link that is no URL, anchor or absolute path.
  /\]\(<?(?![\w+.-]{1,32}:)[\p{L}\p{N}._][^\s()]{0,255}[\s)]/u,
  /(?<![\w/.-])(?:\.|scripts|references?|assets|templates)\/[\w./-]{1,255}\.\w/,
  /(?:\$\{?\w{0,32}(?:SKILL_DIR|PLUGIN_ROOT)\}?|\{baseDir\})\//,
];

/** The first run of prose: not a heading, a rule, a comment or code. Empty when there is none. */
export function firstParagraph(body: string): string {
  const paragraph: string[] = [];
  let inCode = false;
  for (const untrimmed of body.replace(/<!--.*?(?:-->|$)/gs, "").split("\n")) {
    const line = untrimmed.trim();
    const isFence = CODE_FENCE.test(line);
    if (isFence) {
      inCode = !inCode;
    }
    if (line.startsWith("===") && RULE.test(line)) {
      // The line above was a heading.
      paragraph.pop();
    }
    if (line !== "" && !inCode && !isFence && !HEADING.test(line) && !RULE.test(line)) {
      paragraph.push(line);
    } else if (paragraph.length > 0) {
      break;
    }
  }
  return [...paragraph.join(" ")].slice(0, MAX_DESCRIPTION).join("");
}

/** The index of the first line that refers to a file beside the skill, or -1. */
export function firstFileReference(body: string): number {
  return body.split("\n").findIndex((line) => FILE_REFERENCES.some((form) => form.test(line)));
}
