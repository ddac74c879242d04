import { buildRelease } from "../packaging/release.ts";

/** npm runs this before it packs or links Plugseal, and when it installs it from git. */
export async function run(): Promise<number> {
  await buildRelease();
  return 0;
}
