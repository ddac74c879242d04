import { type BrowserWindow, clipboard, shell } from "electron";
import type { CallInput, CallName } from "../../shared/ipc.ts";
import type { CallResults, Packed, UpdatePreview } from "../../shared/ipc-results.ts";
import { pickArchive, pickImport, pickPackage, pickParent, pickProject } from "./dialogs.ts";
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
      return path === undefined ? null : engine.openPath(path);
    },
    previewBundled: engine.previewBundled,
    previewCandidate: engine.previewCandidate,
    previewDeclared: engine.previewDeclared,
    previewAgain: engine.previewAgain,
    importPreview: engine.importPreview,
    declarePreview: engine.declarePreview,
    discardPreview: engine.discardPreview,

    async createPackage(input: CallInput<"createPackage">): Promise<string | null> {
      const parent = await pickParent(window, await engine.workspaceRoot());
      return parent === undefined ? null : engine.createPackage(parent, input);
    },
    async packPackage(): Promise<Packed | null> {
      const folder = await pickPackage(window, await engine.workspaceRoot());
      if (folder === undefined) {
        return null;
      }
      const archive = await pickArchive(window, folder);
      return archive === undefined ? null : engine.packPackage(folder, archive);
    },

    getCatalogue: engine.getCatalogue,
    searchGitHub: engine.searchGitHub,
    scanRemote: engine.scanRemote,
    cancelFetching: engine.cancelFetching,
    setGitHubToken: engine.setGitHubToken,

    checkUpdates: engine.checkUpdates,
    async previewUpdate({ ref, from }: CallInput<"previewUpdate">): Promise<UpdatePreview | null> {
      if (from.type !== "folder") {
        return engine.previewUpdate(ref, from);
      }
      const path = await pickImport(window, "folder", await engine.workspaceRoot());
      return path === undefined ? null : engine.previewUpdate(ref, { type: "path", path });
    },
    applyUpdate: engine.applyUpdate,

    review: engine.review,
    readFile: engine.readFile,
    diffFile: engine.diffFile,
    describeBoundaries: engine.describeBoundaries,

    previewRequirements: engine.previewRequirements,
    approveRequirements: engine.approveRequirements,
    select: engine.select,
    unselect: engine.unselect,
    decline: engine.decline,
    undecline: engine.undecline,

    enable: engine.enable,
    disable: engine.disable,
    revokeBoundary: engine.revokeBoundary,
    restore: engine.restore,
    remove: engine.remove,
    recover: engine.recover,
    prune: engine.prune,
    revokePublisher: engine.revokePublisher,
    async showFolder(ref: CallInput<"showFolder">): Promise<null> {
      // Opening it instead would launch a folder that is named like an application.
      shell.showItemInFolder(await engine.folderOf(ref));
      return null;
    },
    async showLedger(): Promise<null> {
      shell.showItemInFolder(await engine.ledgerPath());
      return null;
    },

    listCredentials: engine.listCredentials,
    setCredential: engine.setCredential,
    clearCredential: engine.clearCredential,

    getServerTest: engine.getServerTest,
    startServer: engine.startServer,
    stopServer: engine.stopServer,
    approveTools: engine.approveTools,
    callTool: engine.callTool,

    runProgram: engine.runProgram,
    stopProgram: engine.stopProgram,
    auditTools: engine.auditTools,
    loadModule: engine.loadModule,
    listSettings: engine.listSettings,
    changeSetting: engine.changeSetting,

    listAgents: engine.listAgents,
    planSync: engine.planSync,
    planLink: engine.planLink,
    planUnlink: engine.planUnlink,
    linkAgent: engine.linkAgent,
    unlinkAgent: engine.unlinkAgent,
    syncDeliveries: engine.syncDeliveries,

    getInventories: engine.getInventories,
    previewAdoption: engine.previewAdoption,
    adopt: engine.adopt,

    getLockfile: engine.getLockfile,
    writeLockfile: engine.writeLockfile,
    restoreLocked: engine.restoreLocked,
    listReviewers: engine.listReviewers,
    trustReviewer: engine.trustReviewer,
    revokeReviewer: engine.revokeReviewer,
    getReviewedSet: engine.getReviewedSet,
    enableReviewed: engine.enableReviewed,
    signReview: engine.signReview,

    getPermissions: engine.getPermissions,
    editRules: engine.editRules,
    reviewRules: engine.reviewRules,
    approveRules: engine.approveRules,
    revokeRules: engine.revokeRules,
    explainCall: engine.explainCall,

    getActivity: engine.getActivity,
    async copyText({ text }: CallInput<"copyText">): Promise<null> {
      await clipboard.writeText(text);
      return null;
    },
  };
}
