import type { AgentContribution, Contribution } from "../../../../shared/extension.ts";
import { CLAUDE_TOOLS } from "../../agents/tool-names.ts";
import type { UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { slugId } from "../../formats/id.ts";
import { type Frontmatter, markdownWith } from "../forms/inert.ts";

/** Claude Code gives every tool to an agent with no list, or a blank one, and none for `[]`. */
export function claudeTools({ tools }: AgentContribution): Frontmatter {
  if (tools === undefined) {
    return {};
  }
  const names = [...new Set(tools.map((tool) => CLAUDE_TOOLS[tool]))].join(", ");
  return { tools: names || [] };
}

export function textFile(path: string, text: string): UnhashedFile {
  return { path, bytes: Buffer.from(text), executable: false };
}

/** The file for an item whose text was inert where it was written, and stays so. */
export function generatedFiles(item: Contribution): UnhashedFile[] {
  if (item.kind !== "skill" && item.kind !== "command" && item.kind !== "agent") {
    return [];
  }
  if (item.file !== undefined || item.irregular) {
    return [];
  }
  const name = slugId(item.name);
  const description = item.description || item.name;
  if (item.kind === "command") {
    const path = item.name.split(":").map(slugId).join("/");
    return [textFile(`commands/${path}.md`, markdownWith({ description }, item.prompt))];
  }
  const fields = { name, ...(item.kind === "agent" && claudeTools(item)), description };
  const path = item.kind === "agent" ? `agents/${name}.md` : `skills/${name}/SKILL.md`;
  return [textFile(path, markdownWith(fields, item.instructions))];
}
