import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { ExtensionRef } from "../../shared/extension.ts";
import type { CallInput } from "../../shared/ipc.ts";
import { readCatalogue } from "../engine/api/catalogue/catalogue.ts";
import { createPackage, packPackage } from "../engine/api/window/authoring.ts";
import type { Preferences } from "../engine/api/window/preferences-schema.ts";
import { type Host, Session } from "../engine/api/window/session.ts";
import type { UpdateSource } from "../engine/api/window/updates.ts";
import { adoptLoginPath } from "../engine/base/process/login-path.ts";
import { searchRepositories } from "../engine/sources/github/search.ts";
import { ledgerPath } from "../engine/state/ledger.ts";
import { connect } from "./rpc.ts";

/** Shows the new state before the call returns, also when the call failed half way. */
async function changing<Value>(work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } finally {
    await session.refresh();
  }
}

const engine = {
  getState: () => session.state(),
  lookAgain: () => session.lookAgain(),
  openFolder: (folder: string) => changing(() => session.openFolder(folder)),
  switchWorkspace: (input: CallInput<"switchWorkspace">) =>
    changing(() => session.switchWorkspace(input)),
  forgetWorkspace: (input: CallInput<"forgetWorkspace">) =>
    changing(() => session.forgetWorkspace(input)),
  workspaceRoot: () => session.current.workspace.root,
  theme: () => session.theme(),
  setTheme: (theme: Preferences["theme"]) => session.setTheme(theme),

  getCatalogue: () => readCatalogue(),
  searchGitHub: ({ query }: CallInput<"searchGitHub">) =>
    searchRepositories(query, session.network.begin()),
  scanRemote: (input: CallInput<"scanRemote">) => session.current.imports.scanRemote(input),
  cancelFetching: () => session.network.cancel(),
  setGitHubToken: ({ token }: CallInput<"setGitHubToken">) =>
    changing(async () => session.network.setToken(token)),

  openPath: (path: string) => session.current.imports.openPath(path),
  previewBundled: (input: CallInput<"previewBundled">) =>
    session.current.imports.previewBundled(input),
  previewCandidate: (input: CallInput<"previewCandidate">) =>
    session.current.imports.previewCandidate(input),
  previewDeclared: (ref: ExtensionRef) => session.current.imports.previewDeclared(ref),
  previewAgain: (input: CallInput<"previewAgain">) => session.current.imports.previewAgain(input),
  importPreview: (input: CallInput<"importPreview">) =>
    changing(() => session.current.imports.importPreview(input)),
  declarePreview: (input: CallInput<"declarePreview">) =>
    changing(() => session.current.imports.declarePreview(input)),
  discardPreview: () => session.current.discardPreview(),

  createPackage,
  packPackage,

  checkUpdates: () => session.current.updates.check(),
  previewUpdate: (ref: ExtensionRef, from: UpdateSource) =>
    session.current.updates.preview(ref, from),
  applyUpdate: (input: CallInput<"applyUpdate">) =>
    changing(() => session.current.updates.apply(input)),

  review: (ref: ExtensionRef) => session.current.reviews.show(ref),
  readFile: (input: CallInput<"readFile">) => session.current.reviews.readFile(input),
  diffFile: (input: CallInput<"diffFile">) => session.current.reviews.diffFile(input),
  describeBoundaries: (input: CallInput<"describeBoundaries">) =>
    session.current.reviews.describeBoundaries(input),

  previewRequirements: (ref: ExtensionRef) => session.current.requirements.preview(ref),
  approveRequirements: (input: CallInput<"approveRequirements">) =>
    changing(() => session.current.requirements.approve(input)),
  select: (ref: ExtensionRef) => changing(() => session.current.requirements.decide("select", ref)),
  unselect: (ref: ExtensionRef) =>
    changing(() => session.current.requirements.decide("unselect", ref)),
  decline: (input: CallInput<"decline">) =>
    changing(() => session.current.requirements.decline(input)),
  undecline: (ref: ExtensionRef) =>
    changing(() => session.current.requirements.decide("undecline", ref)),

  enable: (input: CallInput<"enable">) => changing(() => session.current.reviews.enable(input)),
  disable: (ref: ExtensionRef) => changing(() => session.current.disable(ref)),
  revokeBoundary: (input: CallInput<"revokeBoundary">) =>
    changing(() => session.current.revokeBoundary(input)),
  restore: (ref: ExtensionRef) => changing(() => session.current.restore(ref)),
  remove: (ref: ExtensionRef) => changing(() => session.current.remove(ref)),
  recover: (input: CallInput<"recover">) => changing(() => session.current.recover(input)),
  prune: () => changing(() => session.current.prune()),
  revokePublisher: (input: CallInput<"revokePublisher">) =>
    changing(() => session.current.revokePublisher(input)),
  folderOf: (ref: ExtensionRef) => session.current.folderOf(ref),
  ledgerPath: () => ledgerPath(session.current.workspace),

  listCredentials: (ref: ExtensionRef) => session.current.servers.listCredentials(ref),
  setCredential: (input: CallInput<"setCredential">) =>
    changing(() => session.current.servers.setCredential(input)),
  clearCredential: (input: CallInput<"clearCredential">) =>
    changing(() => session.current.servers.clearCredential(input)),
  getServerTest: (input: CallInput<"getServerTest">) => session.current.servers.readTest(input),
  startServer: (input: CallInput<"startServer">) =>
    session.current.servers.tests().then((tests) => tests.start(input)),
  stopServer: (input: CallInput<"stopServer">) =>
    session.current.servers.tests().then((tests) => tests.stop(input)),
  approveTools: (input: CallInput<"approveTools">) =>
    session.current.servers.tests().then((tests) => tests.approveTools(input)),
  callTool: (input: CallInput<"callTool">) =>
    session.current.servers.tests().then((tests) => tests.call(input)),

  runProgram: (input: CallInput<"runProgram">) => session.current.runs.run(input),
  stopProgram: (ref: ExtensionRef) => session.current.runs.stop(ref),
  auditTools: (ref: ExtensionRef) => session.current.runs.audit(ref),
  loadModule: (ref: ExtensionRef) => session.current.runs.loadModule(ref),
  listSettings: (ref: ExtensionRef) => session.current.listSettings(ref),
  changeSetting: (input: CallInput<"changeSetting">) =>
    changing(() => session.current.changeSetting(input)),

  listAgents: async () => (await session.current.agents()).list(),
  planSync: async () => (await session.current.agents()).planSync(),
  planLink: (input: CallInput<"planLink">) =>
    session.current.agents().then((agents) => agents.planLink(input)),
  planUnlink: (input: CallInput<"planUnlink">) =>
    session.current.agents().then((agents) => agents.planUnlink(input)),
  linkAgent: (input: CallInput<"linkAgent">) =>
    changing(async () => (await session.current.agents()).link(input)),
  unlinkAgent: (input: CallInput<"unlinkAgent">) =>
    changing(async () => (await session.current.agents()).unlink(input)),
  syncDeliveries: () => changing(async () => (await session.current.agents()).sync()),

  getInventories: () => session.current.adoptions.inventories(),
  previewAdoption: (input: CallInput<"previewAdoption">) =>
    session.current.adoptions.preview(input),
  adopt: (input: CallInput<"adopt">) => changing(() => session.current.adoptions.adopt(input)),

  getLockfile: async () => (await session.current.team()).lockfile(),
  writeLockfile: () => changing(async () => (await session.current.team()).lock()),
  restoreLocked: () => changing(async () => (await session.current.team()).restoreLocked()),
  listReviewers: async () => (await session.current.team()).reviewers(),
  trustReviewer: (input: CallInput<"trustReviewer">) =>
    changing(async () => (await session.current.team()).trust(input)),
  revokeReviewer: (input: CallInput<"revokeReviewer">) =>
    changing(async () => (await session.current.team()).revoke(input)),
  getReviewedSet: (input: CallInput<"getReviewedSet">) =>
    session.current.team().then((team) => team.reviewedSet(input)),
  enableReviewed: (input: CallInput<"enableReviewed">) =>
    changing(async () => (await session.current.team()).enable(input)),
  signReview: (input: CallInput<"signReview">) => changing(() => session.current.signReview(input)),

  getPermissions: async () => (await session.current.permissions()).overview(),
  editRules: (input: CallInput<"editRules">) =>
    changing(async () => (await session.current.permissions()).edit(input)),
  approveRules: (input: CallInput<"approveRules">) =>
    changing(async () => (await session.current.permissions()).approve(input)),
  revokeRules: (input: CallInput<"revokeRules">) =>
    changing(async () => (await session.current.permissions()).revoke(input)),
  reviewRules: (input: CallInput<"reviewRules">) =>
    session.current.permissions().then((permissions) => permissions.review(input)),
  explainCall: (input: CallInput<"explainCall">) =>
    session.current.permissions().then((permissions) => permissions.explain(input)),

  getActivity: () => session.current.getActivity(),
};

export type EngineMethods = typeof engine;

void adoptLoginPath();

const host = connect<Host>(parentPort as MessagePort, engine);
const session: Session = new Session(host, workerData.folder);
