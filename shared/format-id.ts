export type FormatId =
  | "skill"
  | "codeagent"
  | "claude"
  | "codex"
  | "agent-plugins"
  | "cortex"
  | "dalo"
  | "codework"
  | "cursor"
  | "gemini"
  | "mcpb";
