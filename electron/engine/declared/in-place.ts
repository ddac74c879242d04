import { gatherLocal } from "../formats/codework/gather-local.ts";
import { type CapturedPackage, capturePackage } from "../formats/package.ts";

/** A declared file or folder is read where it is, with whatever it imports at this moment. */
export async function captureInPlace(path: string): Promise<CapturedPackage> {
  const { tree, module } = await gatherLocal(path);
  const placement = { module };
  return { ...(await capturePackage(tree, { kind: "plugin", placement })), placement };
}
