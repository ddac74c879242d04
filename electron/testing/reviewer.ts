import { join } from "node:path";
import { type Attestation, signReview } from "../engine/api/decisions/attest.ts";
import { withdrawReview } from "../engine/api/decisions/withdraw.ts";
import { generateKey, loadKey } from "../engine/base/keys/signing-key.ts";
import type { Workspace } from "../engine/base/workspace.ts";
import { listExtensions } from "../engine/trust/list.ts";
import { scratchFolder } from "./scratch.ts";

/** Someone with a new key, who signs whatever is installed under an id. */
export function newReviewer() {
  const key = loadKey(generateKey(join(scratchFolder(), "key.pem")).path);
  return {
    fingerprint: key.fingerprint,
    key,
    withdraw: (workspace: Workspace, id: string) => withdrawReview(workspace, id, key),
    async sign(workspace: Workspace, id: string, rest: Partial<Attestation> = {}) {
      const digest = (await listExtensions(workspace)).find((row) => row.id === id)?.digest ?? "";
      return signReview(workspace, id, { digest, boundaries: [], ...rest }, key);
    },
  };
}
