import type { Span } from "./subject.ts";

export const SHELL =
  "(?:ba|z|d?a|m?k|fi|t?c)?sh|nu(?![ \\t]{1,8}[\\w|])|pwsh|powershell|iex|invoke-expression";
// An interpreter runs its input only when it is given no program of its own.
const INTERPRETER = String.raw`(?:python[\d.]{0,4}|node|perl|ruby|php|osascript|(?:deno|bun) run|crontab(?= -))(?=(?: -[uBIs])? {0,8}(?:$|- |-$|[\x60"');&|]))`;
const WRAPPERS = String.raw`(?:(?:sudo|doas|(?:/usr/bin/)?env|xargs|busybox|exec|command|nohup|nice|setsid|timeout \w{1,8}|-u \w{1,32}|-\w{1,8}|\w{1,32}=\S{0,64}) {1,8}){0,6}`;
export const INTO_SHELL = String.raw`(?<!\|)\|&?\s{0,16}(?:[({] ?)?${WRAPPERS}(?:"(?=\S{2,40}"))?(?:/[\w/]{1,32}/)?(?:(?:${SHELL}|\$\{?SHELL|(?:source|\.) /dev/stdin)(?![\w.-])|${INTERPRETER})`;
export const COMMAND_END = /(?<![\\|]\r?)\n/;

/** From each match of a pattern's first group to the end of its command, or the next match. */
export function commandSpans(text: string, parts: RegExp): Span[] {
  return [...text.matchAll(parts)].flatMap(({ index, 1: opening }, at, all): Span[] => {
    const rest = text.slice(index, all[at + 1]?.index);
    return opening ? [[index, index + (COMMAND_END.exec(rest)?.index ?? rest.length)]] : [];
  });
}
