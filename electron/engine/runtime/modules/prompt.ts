import type { Registered, RegisteredTool, WrittenSection } from "./wire.ts";

const BEFORE_CWD = ["rules", "addendum", "project_context", "skills"];

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

function bodyOf({ format, entries }: WrittenSection): string {
  if (format === "text") {
    return entries.filter((entry) => entry.trim() !== "").join("\n\n");
  }
  const items = new Set(entries.map(oneLine).filter((entry) => entry !== ""));
  return [...items].map((item) => `- ${item}`).join("\n");
}

function block(name: string, body: string): string {
  return body === "" ? "" : `<${name}>\n${body}\n</${name}>`;
}

/** `nameOf` gives what a model calls a tool by. Nothing is escaped here. */
export function renderPrompt(
  { tools, foundation = "", sections }: Registered,
  cwd: string,
  nameOf: (tool: RegisteredTool) => string,
): string {
  const index = tools.flatMap((tool) =>
    tool.promptSnippet ? `- ${nameOf(tool)}: ${oneLine(tool.promptSnippet)}` : [],
  );
  const bodies = new Map(sections.map((section) => [section.name, bodyOf(section)]));
  const guidelines = tools.flatMap((tool) => tool.promptGuidelines ?? []);
  const rules = sections.find(({ name }) => name === "rules")?.entries ?? [];
  bodies.set(
    "rules",
    bodyOf({ name: "rules", format: "list", entries: [...guidelines, ...rules] }),
  );
  const custom = [...bodies].filter(([name]) => !BEFORE_CWD.includes(name));
  const parts = [
    foundation,
    block("tools", index.join("\n") || "(none)"),
    ...BEFORE_CWD.map((name) => block(name, bodies.get(name) ?? "")),
    block("cwd", cwd),
    ...custom.map(([name, body]) => block(name, body)),
  ];
  return parts.filter((part) => part !== "").join("\n\n");
}
