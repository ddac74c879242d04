import type { Omission } from "../../../shared/extension.ts";
import { type HookContribution, runsCommand } from "../../../shared/hook.ts";
import { canonicalHash } from "../base/snapshot/hash.ts";
import { frontmatterOf } from "./frontmatter-edit.ts";
import { readFrontmatterHooks } from "./frontmatter-hooks.ts";
import type { Package } from "./package.ts";

export interface LoneSkillHooks {
  /** Named by their content, so that one keeps its name through an update. */
  hooks: HookContribution[];
  omissions: Omission[];
}

/** The hooks in the frontmatter of a skill that is no part of a plugin, if any runs a command. */
export function loneSkillHooks({ extension, snapshot }: Package): LoneSkillHooks | undefined {
  const skill = extension.contributions.find((each) => each.kind === "skill");
  const file = extension.kind === "skill" && snapshot.files.get(skill?.file ?? "");
  const declared = file && frontmatterOf(Buffer.from(file.bytes).toString())?.values.hooks;
  if (!file || !declared) {
    return undefined;
  }
  const { hooks, omissions } = readFrontmatterHooks("", file.path, declared);
  const named = hooks.map(({ declaredAt: _, ...hook }) => ({
    ...hook,
    name: canonicalHash({ ...hook, name: "", matcher: "" }).slice(0, 16),
  }));
  return named.some(runsCommand) ? { hooks: named, omissions } : undefined;
}
