import { Refusal } from "../../../shared/failure.ts";
import { suggest } from "../../../shared/hint.ts";
import { refKey } from "../../../shared/workspace.ts";
import type { Handlers } from "./handlers.ts";

function load(): Promise<typeof import("../../engine/api/sign-in.ts")> {
  return import("../../engine/api/sign-in.ts");
}

/** Signing in to a plugin's servers. The page learns neither a token nor the page's address. */
export const signInCalls = {
  listSignIns: async ({ workspace }, ref) => (await load()).listSignIns(workspace, refKey(ref)),
  async signIn(here, { ref, server }) {
    // One at a time, since plugins often name the same port.
    here.signingIn?.abort();
    const controller = new AbortController();
    here.signingIn = controller;
    const { openBrowser, signIn } = await load();
    const hint = suggest("Set a default browser, or use a terminal.", "login", ref, server);
    const noBrowser = new Refusal("not-found", "No browser could be opened.", hint);
    const show = (page: URL): void =>
      void openBrowser(page).then((opened) => opened || controller.abort(noBrowser));
    const browsing = { show, signal: controller.signal, proxyFor: here.host.proxyFor };
    try {
      await signIn(here.workspace, refKey(ref), server, browsing);
    } catch (error) {
      if (error instanceof Refusal && error.code === "cancelled") {
        return "cancelled";
      }
      throw error;
    }
    await (await here.serverTests)?.stop({ ref, server });
    return "signed-in";
  },
  cancelSignIn({ signingIn }) {
    signingIn?.abort();
  },
  async signOut(here, { ref, server }) {
    await (await here.serverTests)?.stop({ ref, server });
    const { proxyFor } = here.host;
    return (await load()).signOut(here.workspace, refKey(ref), server, { proxyFor });
  },
} satisfies Partial<Handlers>;
