import { ACTIVE_CONTENT } from "../../../../shared/extension.ts";
import { type CommandHook, runsCommand } from "../../../../shared/hook.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { createSnapshot } from "../../base/snapshot/snapshot.ts";
import { frontmatterOf, withField } from "../../formats/frontmatter-edit.ts";
import { loneSkillHooks } from "../../formats/lone-skill-hooks.ts";
import type { Sealed } from "../../trust/approved.ts";
import { launcherCommand } from "../launcher-line.ts";
import { hookWords } from "../whole/hook-wrapper.ts";
import { ownHandler } from "../whole/hooks.ts";
import { MAIN_FILE, type SkillFolder } from "./skills.ts";

function launchedHandler(sealed: Sealed, hook: CommandHook): object {
  const { workspace } = sealed;
  const { command: _, args, shell, placeholders, ...rest } = hook;
  const words = [...hookWords(workspace, hook.event), "--run", `${refKey(sealed)}/${hook.name}`];
  return ownHandler({ ...rest, type: "command", command: launcherCommand(workspace.home, words) });
}

/** The skill's folder, with Plugseal starting its command hooks if they were approved as confined. */
export function withConfinedHooks(sealed: Sealed, folder: SkillFolder): SkillFolder {
  const access = sealed.record.boundaries.find(({ id }) => id === ACTIVE_CONTENT)?.access;
  const declared = access?.confined ? loneSkillHooks(sealed.content) : undefined;
  if (declared === undefined) {
    return folder;
  }
  const hooks: Record<string, object[]> = {};
  for (const hook of declared.hooks) {
    const handler = runsCommand(hook) ? launchedHandler(sealed, hook) : ownHandler(hook);
    const groups = hooks[hook.event] ?? [];
    groups.push({ matcher: hook.matcher, hooks: [handler] });
    hooks[hook.event] = groups;
  }
  const files = [...folder.snapshot.files.values()].map((file) => {
    const text = file.path === MAIN_FILE ? Buffer.from(file.bytes).toString() : "";
    const frontmatter = frontmatterOf(text);
    const { path, executable } = file;
    return frontmatter === undefined
      ? file
      : { path, executable, bytes: Buffer.from(withField(text, frontmatter, "hooks", hooks)) };
  });
  const unread = declared.omissions.map(({ part, reason, cause }) => ({ part, reason, cause }));
  return { snapshot: createSnapshot(files), omissions: [...folder.omissions, ...unread] };
}
