import { gatherLocal } from "./codework/gather-local.ts";
import { type CapturedPackage, capturePackage } from "./package.ts";

/** A declared file or folder is read where it is, with whatever it imports at this moment. */
export async function captureInPlace(path: string): Promise<CapturedPackage> {
  const { tree, module } = await gatherLocal(path);
  const placement = { module };
  return { ...(await capturePackage(tree, { kind: "plugin", placement })), placement };
}

/** The files and folders on the disk that `captureInPlace` depends on. */
export async function pathsInPlace(path: string): Promise<string[]> {
  return (await gatherLocal(path)).paths;
}
