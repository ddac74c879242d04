import { Refusal } from "../../../../shared/failure.ts";
import type { AddedServer, ServerAddition } from "../../../../shared/new-server.ts";
import { refKey } from "../../../../shared/workspace.ts";
import {
  type GivenServer,
  readGivenServer,
  type ServerRequest,
} from "../../delivery/inventory/given/read.ts";
import { keyForSecrets, saveSecrets } from "../../delivery/inventory/vault.ts";
import { readLedger } from "../../state/ledger.ts";
import { Occupancy } from "../../state/workspace/occupancy.ts";
import { assertAccepted } from "../../trust/accept.ts";
import type { Consent } from "../../trust/approve.ts";
import { serversOf } from "../../trust/approved.ts";
import { type OpenReview, reviewPackage } from "../../trust/review.ts";
import type { Context, Plan } from "../decide.ts";
import { withPackages } from "../packages/review.ts";
import { takeIn } from "../take-in.ts";
import { transact } from "../transact.ts";

export type { ServerRequest };

/** With the digest alone, the server is imported and nothing is approved. */
export type ServerAnswer = { consent: Consent } | { digest: string };

export interface ServerPlan extends Plan<ServerAnswer, AddedServer> {
  shown: OpenReview;
  addition: ServerAddition;
}

function additionOf({ name, content, values, notes }: GivenServer): ServerAddition {
  const needed = serversOf(content)
    .flatMap(({ credentials }) => credentials)
    .filter((field) => field.required && !values.has(field.name))
    .map((field) => field.name);
  return { server: name, vaulted: [...values.keys()], needed, notes };
}

/** The secrets stay in this closure until they are in the vault: nothing that is shown has them. */
export async function planServerAddition(
  context: Context,
  request: ServerRequest,
): Promise<ServerPlan> {
  const { workspace, access } = context;
  const server = await readGivenServer(workspace, access, request);
  const { content: opened, values } = server;
  const ledger = readLedger(workspace);
  if (new Occupancy(workspace, ledger).has(opened.extension)) {
    const message = `${workspace.name} already has a plugin named ${opened.extension.id}.`;
    const refusal = new Refusal("name-taken", message, "Give the server another name.");
    throw refusal.about({ extension: refKey(opened.extension) });
  }
  const addition = additionOf(server);
  return {
    shown: await withPackages(context, reviewPackage(workspace, ledger, opened)),
    addition,
    brings: { opened, unpinned: { action: "import" } },
    async carryOut(answer: ServerAnswer): Promise<AddedServer> {
      const consent = "consent" in answer ? answer.consent : undefined;
      assertAccepted(opened, ["consent" in answer ? answer.consent.digest : answer.digest]);
      const key = values.size > 0 ? await keyForSecrets(workspace.home, "added") : undefined;
      return transact(workspace, async (transaction) => {
        const { extension } = await takeIn(transaction, { opened, consent });
        if (key !== undefined) {
          await saveSecrets(transaction, key, extension, server);
        }
        const { boundaries = [] } = extension;
        return { ...addition, extension, approved: boundaries.some((each) => each.approved) };
      });
    },
  };
}
