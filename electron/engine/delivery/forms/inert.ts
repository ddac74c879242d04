/**
 * Keeps text from becoming what an agent executes or attaches: `` !`command` ``, a fence opened
 * with `!`, and `@file`. Arguments are filled in first, so `$1` may turn out to be nothing at all.
 */
export function inert(text: string): string {
  return text
    .replace(/!(?=[`$])/g, "! ")
    .replace(/(```|~~~|\$[\w[\]{}]{0,40})!/g, "$1 !")
    .replace(/(^|\s|\$[\w[\]{}]{0,40})@(?=\S)/g, "$1\\@");
}

/** One quoted YAML scalar. Some agents end the frontmatter at any `---`, quoted or not. */
export function scalar(value: string, limit: number = Infinity): string {
  const whole = inert(value.replace(/[\s\p{Cc}]+/gu, " ").trim());
  const line = whole.slice(0, limit).replace(/\p{Surrogate}$/u, "");
  return JSON.stringify(line).replaceAll("--", "-\\u002d");
}

export type Frontmatter = Record<string, string | []>;

export function markdownWith(
  fields: Frontmatter,
  body: string,
  limits: Record<string, number> = {},
): string {
  const lines = Object.entries(fields).map(
    ([key, value]) => `${key}: ${typeof value === "string" ? scalar(value, limits[key]) : "[]"}`,
  );
  return ["---", ...lines, "---", "", inert(body).trim(), ""].join("\n");
}
