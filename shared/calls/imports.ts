import { Type } from "@sinclair/typebox";
import type { Catalogue, RepositorySearch, Scan } from "../discovery.ts";
import type { Outcome } from "../ipc-bridge.ts";
import type { Activated, Opened, Preview, ServerPreview } from "../ipc-results.ts";
import type { AddedServer, RegistrySearch } from "../new-server.ts";
import type { Installed } from "../workspace.ts";
import {
  AgentsToLink,
  ApprovalAnswers,
  closed,
  LongText,
  Nothing,
  Ref,
  several,
  Text,
} from "./inputs.ts";
import { call, changes } from "./row.ts";

const Offer = Type.Union([
  /** `index` is the candidate's place in the scan. */
  Type.Object({ scan: Text, index: Type.Integer({ minimum: 0 }) }, closed),
  /** The reference plugin is `release-review`. */
  Type.Object({ bundled: Text }, closed),
  /** A plugin that settings declare, and that is missing. */
  Type.Object({ declared: Ref }, closed),
  /** The token of a preview of the last set, also an expired or spent one. Its source is read again. */
  Type.Object({ again: Text }, closed),
]);
/** `as` gives it another id. */
const Taken = { token: Text, as: Type.Optional(Text) };

export const importRows = {
  /** Raises the file or folder dialog. */
  chooseImport: call(
    Type.Object({ mode: Type.Union([Type.Literal("file"), Type.Literal("folder")]) }, closed),
  ).gives<Opened | null>(),
  /**
   * Gives an outcome for each offer, in their order. They are one set, which voids the set before it
   * and lasts five minutes for each, so ask for all that are to be answered together.
   */
  preview: call(Type.Object({ offers: several(Offer) }, closed)).gives<Outcome<Preview>[]>(),
  /** Copies all of them in, disabled, or none. */
  importPreviews: changes(
    Type.Object({ previews: several(Type.Object(Taken, closed)) }, closed),
  ).gives<Installed[]>(),
  /**
   * Imports, enables and links under one native confirmation, all or none. A cancelled one leaves the
   * tokens valid.
   */
  install: changes(
    Type.Object(
      {
        previews: several(Type.Object({ ...Taken, boundaries: ApprovalAnswers }, closed)),
        link: AgentsToLink,
      },
      closed,
    ),
  ).gives<Activated | null>(),
  /** Instead of `importPreviews`: also writes its entry into the settings. It approves nothing. */
  declarePreview: changes(Type.Object({ token: Text }, closed)).gives<Installed>(),
  /** `text` is a server's JSON, command or URL, or `registry:<name>`. Its secrets never come back. */
  previewServer: call(Type.Object({ text: LongText, name: Text }, closed)).gives<ServerPreview>(),
  importServer: changes(Type.Object({ token: Text }, closed)).gives<AddedServer>(),
  discardPreview: call(Nothing).gives<null>(),

  getCatalogue: call(Nothing).gives<Catalogue>(),
  searchServers: call(Type.Object({ query: Text }, closed)).gives<RegistrySearch>(),
  searchGitHub: call(Type.Object({ query: Text }, closed)).gives<RepositorySearch>(),
  /** Takes a place on GitHub, an `npm:` spec or a git address, and never a path. */
  scanRemote: call(Type.Object({ source: Text, ref: Type.Optional(Text) }, closed)).gives<Scan>(),
  /** Stops every search, scan, download and update check that is under way. */
  cancelFetching: call(Nothing).gives<null>(),
  /** Kept in memory until the app quits, and never sent back. Null forgets it. */
  setGitHubToken: changes(
    Type.Object({ token: Type.Union([Text, Type.Null()]) }, closed),
  ).gives<null>(),
};
