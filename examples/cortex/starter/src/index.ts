// Each export answers to an entry of plugin.toml, and returns 0 for success.
import { answer, request } from "./host";
import { quote } from "./json";

const SPACE = 0x20;

export function init(): i32 {
  return 0;
}

export function shutdown(): i32 {
  return 0;
}

/** A command's input is the list of its words, with defaults filled in. */
export function cmd_greet(): i32 {
  const words = request().get("input").items;
  const name = words.length > 0 ? words[0].text() : "world";
  return answer(quote(`Hello, ${name}!`));
}

/** A tool's input is an object that fits its schema. */
export function tool_count_words(): i32 {
  const text = request().get("input").get("text").text();
  let words = 0;
  for (let at = 0; at < text.length; at++) {
    const followsGap = at === 0 || text.charCodeAt(at - 1) <= SPACE;
    if (followsGap && text.charCodeAt(at) > SPACE) {
      words++;
    }
  }
  return answer(`{"words":${words}}`);
}

// #region hooks
function isEnvFile(path: string): bool {
  return `/${path}`.replaceAll("\\", "/").toLowerCase().endsWith("/.env");
}

/** This hook's input is `{ tool, args }`. It may deny a call, and can never allow one. */
export function hook_tool_execute_before(): i32 {
  const args = request().get("input").get("args");
  if (isEnvFile(args.get("path").text()) || isEnvFile(args.get("file_path").text())) {
    return answer('{"decision":"deny","reason":"A .env file holds secrets."}');
  }
  return answer('{"decision":"continue"}');
}
// #endregion
