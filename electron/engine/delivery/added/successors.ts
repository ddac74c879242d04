import { basename } from "node:path";
import type { Workspace } from "../../base/workspace.ts";
import { slugId } from "../../formats/id.ts";
import type { OwnedCopy } from "../../state/deliveries-schema.ts";
import type { CopyChange } from "../plan-copies.ts";
import { passOn } from "./keep.ts";

const NESTED_SKILL = /^(.+)\/skill\.md$/is;

function skillFoldersIn({ content }: CopyChange): string[] {
  const paths = typeof content === "object" ? [...content.files.keys()] : [];
  return paths.flatMap((path) => NESTED_SKILL.exec(path)?.[1] ?? []);
}

function takesOver({ before, after }: CopyChange, lone: OwnedCopy): boolean {
  return (
    before === undefined &&
    after !== undefined &&
    after.extension === lone.extension &&
    after.agents.some((agent) => lone.agents.includes(agent))
  );
}

/** A lone folder is named after its plugin and its skill. */
function folderFor(lone: OwnedCopy, folders: string[]): string | undefined {
  const name = basename(lone.path);
  const plugin = lone.extension?.replace(/^plugin:/, "") ?? "";
  const fitting = folders.filter((folder) =>
    [basename(folder), `${plugin}-${basename(folder)}`].map(slugId).includes(name),
  );
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** Where a plugin's skill had a folder of its own and now lies in the plugin's, its data follows it. */
export async function followSkills(workspace: Workspace, changes: CopyChange[]): Promise<void> {
  const withdrawn = changes.flatMap(({ step, before }) =>
    step.action === "remove" && before?.files?.includes("SKILL.md") ? before : [],
  );
  for (const lone of withdrawn.filter(({ extension }) => extension?.startsWith("plugin:"))) {
    const next = changes.find((each) => takesOver(each, lone) && skillFoldersIn(each).length > 0);
    if (next?.after !== undefined) {
      await passOn(workspace, lone, next.after, folderFor(lone, skillFoldersIn(next)));
    }
  }
}
