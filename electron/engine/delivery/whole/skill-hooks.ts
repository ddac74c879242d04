import type { Omission } from "../../../../shared/extension.ts";
import type { HookContribution } from "../../../../shared/hook.ts";
import { canonicalHash } from "../../base/snapshot/hash.ts";
import type { UnhashedFile } from "../../base/snapshot/snapshot.ts";
import { frontmatterOf, withField } from "../../formats/frontmatter-edit.ts";
import { readFrontmatterHooks } from "../../formats/frontmatter-hooks.ts";
import { pathInPlugin } from "../../formats/paths.ts";
import { examine, type HashedBoundary } from "../../review/examine.ts";
import { activeContent } from "../../review/findings/active-content.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { awaitedInPlugin } from "../../trust/awaited.ts";
import { canGrant, isWatched, triggerOf } from "../../trust/hook-terms.ts";

const CANNOT_FILTER =
  "Its server could allow a call in your place. Only a hook in the plugin's hooks file can be approved for that.";

/** The hooks in the frontmatter of one skill or command. */
export interface SkillHooks {
  /** The approval that they run under. */
  boundary: HashedBoundary;
  hooks: HookContribution[];
  omissions: Omission[];
  /** The file, with these in place of the author's. */
  declaring(hooks: object): UnhashedFile;
}

/** Those of each skill and command that is delivered. */
export function skillHooks({ content, record }: Approved<Sealed>): SkillHooks[] {
  const { tree, contributions } = content.extension;
  const { active: findings, boundaries } = examine(content);
  const active = [...activeContent(findings, contributions)];
  if (tree === undefined || active.length === 0) {
    return [];
  }
  const awaited = awaitedInPlugin(content, record);
  const paths = contributions.flatMap((each) =>
    (each.kind === "skill" || each.kind === "command") && !awaited.has(each)
      ? (each.file ?? [])
      : [],
  );
  return [...new Set(paths)].flatMap((path): SkillHooks[] => {
    const [id] = active.find(([, its]) => its.some(({ file }) => file === path)) ?? [];
    const boundary = boundaries.find((each) => each.id === id);
    const file = content.snapshot.files.get(path);
    if (boundary === undefined || file === undefined) {
      return [];
    }
    const text = Buffer.from(file.bytes).toString();
    const frontmatter = frontmatterOf(text);
    if (!frontmatter?.values.hooks) {
      return [];
    }
    const { hooks, omissions } = readFrontmatterHooks(tree.folder, path, frontmatter.values.hooks);
    const kept = hooks.flatMap(({ declaredAt: _, ...hook }) => {
      // By its content, so that identical hooks stay identical.
      const named = { ...hook, name: `skill.${canonicalHash(hook).slice(0, 16)}` };
      if (canGrant(triggerOf(named)) && !isWatched(triggerOf(named))) {
        omissions.push({ part: `${hook.event} hook`, file: path, reason: CANNOT_FILTER });
        return [];
      }
      return [named];
    });
    const declaring = (declared: object): UnhashedFile => ({
      path: pathInPlugin(tree, path) ?? path,
      bytes: Buffer.from(withField(text, frontmatter, "hooks", declared)),
      executable: file.executable,
    });
    return hooks.length + omissions.length > 0
      ? [{ boundary, hooks: kept, omissions, declaring }]
      : [];
  });
}
