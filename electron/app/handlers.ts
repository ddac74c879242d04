import { type BrowserWindow, clipboard, shell } from "electron";
import type { CallInput, CallName, CallResults } from "../../shared/ipc.ts";
import { REFERENCE_PLUGIN } from "../engine/installation.ts";
import { pickImport, pickProject } from "./dialogs.ts";
import type { Engine } from "./engine.ts";

export type Handlers = {
  [Name in CallName]: (input: CallInput<Name>) => Promise<CallResults[Name]>;
};

export function createHandlers(window: BrowserWindow, engine: Engine): Handlers {
  return {
    getState: engine.getState,
    async chooseWorkspace(): Promise<null> {
      const folder = await pickProject(window, await engine.workspaceRoot());
      return folder === undefined ? null : engine.openFolder(folder);
    },
    switchWorkspace: engine.switchWorkspace,
    forgetWorkspace: engine.forgetWorkspace,

    async chooseImport({ mode }: CallInput<"chooseImport">): Promise<CallResults["chooseImport"]> {
      const path = await pickImport(window, mode, await engine.workspaceRoot());
      return path === undefined ? null : engine.preview(path);
    },
    previewExample: () => engine.preview(REFERENCE_PLUGIN),
    previewAgain: engine.previewAgain,
    importPreview: engine.importPreview,
    discardPreview: engine.discardPreview,

    review: engine.review,
    readFile: engine.readFile,
    diffFile: engine.diffFile,

    enable: engine.enable,
    disable: engine.disable,
    revokeBoundary: engine.revokeBoundary,
    restore: engine.restore,
    remove: engine.remove,
    recover: engine.recover,
    revokePublisher: engine.revokePublisher,
    async showFolder(ref: CallInput<"showFolder">): Promise<null> {
      // Opening it instead would launch a folder that is named like an application.
      shell.showItemInFolder(await engine.folderOf(ref));
      return null;
    },

    getActivity: engine.getActivity,
    async copyText({ text }: CallInput<"copyText">): Promise<null> {
      await clipboard.writeText(text);
      return null;
    },
  };
}
