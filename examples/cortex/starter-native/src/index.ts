// Native code: it runs with the user's rights, and only once they trust it.

interface Result {
  data: unknown;
}

/** A command's input is the list of its words, with defaults filled in. */
function greet([name = "world"]: string[]): Result {
  return { data: `Hello, ${name}!` };
}

/** A tool's input is an object that fits its schema. */
function countWords({ text }: { text: string }): Result {
  return { data: { words: text.match(/\S+/g)?.length ?? 0 } };
}

// #region hooks
function isEnvFile(path: unknown): boolean {
  return typeof path === "string" && /(^|[\\/])\.env$/i.test(path);
}

/** This hook's input is `{ tool, args }`. It may deny a call, and can never allow one. */
function guardEnvFiles({ args }: { args: Record<string, unknown> }): Result {
  if (isEnvFile(args.path) || isEnvFile(args.file_path)) {
    return { data: { decision: "deny", reason: "A .env file holds secrets." } };
  }
  return { data: { decision: "continue" } };
}
// #endregion

/** The keys of each map are the names in plugin.toml. */
export default {
  protocol: 1,
  init(): void {},
  shutdown(): void {},
  commands: { greet },
  tools: { "count-words": countWords },
  hooks: {
    // #region hooks
    hook_tool_execute_before: guardEnvFiles,
    // #endregion
  },
};
