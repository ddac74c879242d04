import { buildDesktop } from "../packaging/desktop.ts";
import { buildRelease } from "../packaging/release.ts";
import { TaskFailure } from "../task-failure.ts";

export async function run(args: string[]): Promise<number> {
  if (args.some((arg) => arg !== "installers")) {
    throw new TaskFailure("Use npm run package for a folder, or npm run package -- installers.");
  }
  await buildRelease();
  await buildDesktop({ installers: args.length > 0 });
  return 0;
}
