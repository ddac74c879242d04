import { isTidy, TRASH_DAYS } from "../../../shared/clutter.ts";
import { ledgerPath, readEvents } from "../../engine/api/audit.ts";
import { ownFingerprint, signPackage } from "../../engine/api/authoring/sign.ts";
import { commit, propose } from "../../engine/api/decide.ts";
import { revokePublisher } from "../../engine/api/publishers.ts";
import { readTrashEntries } from "../../engine/api/trash.ts";
import { requireYes, unlessCancelled } from "../session/ask-approval.ts";
import { ensureKey } from "../session/signing-key.ts";
import type { Handlers } from "./handlers.ts";

const ACTIVITY_EVENTS = 500;

export const workspaceCalls = {
  async chooseWorkspace({ host, workspace }, _input, session) {
    const folder = await host.pick("project", workspace.root);
    return folder === undefined ? null : session.openFolder(folder);
  },
  switchWorkspace: (_here, input, session) => session.switchWorkspace(input),
  forgetWorkspace: (_here, input, session) => session.forgetWorkspace(input),
  showLedger: ({ host, workspace }) => host.showInFolder(ledgerPath(workspace)),
  copyText: ({ host }, { text }) => host.copyText(text),

  async createPackage({ host, workspace }, request) {
    const parent = await host.pick("parent", workspace.root);
    const { scaffold } = await import("../../engine/api/authoring/scaffold.ts");
    return parent === undefined ? null : (await scaffold(parent, request)).folder;
  },
  async packPackage({ host, workspace }) {
    const folder = await host.pick("package", workspace.root);
    const archive = folder && (await host.pick("archive", folder));
    const { packArchive } = await import("../../engine/api/authoring/pack.ts");
    return folder && archive ? packArchive(folder, archive) : null;
  },
  async signPackage({ host, workspace }, { publisher }) {
    async function sign(folder: string): ReturnType<typeof signPackage> {
      await ensureKey(host);
      const fingerprint = ownFingerprint();
      await requireYes(host, { action: "sign-package", folder, publisher, fingerprint });
      return signPackage(folder, { publisher });
    }
    const folder = await host.pick("unsigned", workspace.root);
    return folder === undefined ? null : unlessCancelled(sign(folder));
  },

  async getActivity({ workspace }) {
    const { events } = await readEvents(workspace.home, { workspace }, ACTIVITY_EVENTS + 1);
    return {
      events: events.slice(-ACTIVITY_EVENTS).reverse(),
      hasOlder: events.length > ACTIVITY_EVENTS,
      trash: readTrashEntries(workspace),
    };
  },
  async recover(here, { entries }) {
    const proposal = await propose(here.context(), "recover", entries);
    const { enables } = proposal;
    const ask = async (): Promise<true> =>
      enables.length === 0 || requireYes(here.host, { action: "recover", enables });
    return unlessCancelled(commit(proposal, { ask }));
  },
  async prune(here) {
    const proposal = await propose(here.context(), "prune", TRASH_DAYS);
    const { clutter } = proposal;
    const ask = (): Promise<true> => requireYes(here.host, { action: "prune", clutter });
    return isTidy(clutter) ? clutter : unlessCancelled(commit(proposal, { ask }));
  },
  async revokePublisher({ workspace }, { fingerprint }) {
    await revokePublisher(workspace, fingerprint);
  },
} satisfies Partial<Handlers>;
