import { Type } from "@sinclair/typebox";
import type { Catalogue, RepositorySearch, Scan } from "../discovery.ts";
import type { Opened, Preview, ServerPreview } from "../ipc-results.ts";
import type { AddedServer, RegistrySearch } from "../new-server.ts";
import type { Installed } from "../workspace.ts";
import { closed, LongText, Nothing, Ref, Text } from "./inputs.ts";
import { call, changes } from "./row.ts";

export const importRows = {
  /** Raises the file or folder dialog. */
  chooseImport: call(
    Type.Object({ mode: Type.Union([Type.Literal("file"), Type.Literal("folder")]) }, closed),
  ).gives<Opened | null>(),
  /** The reference plugin is `release-review`. */
  previewBundled: call(Type.Object({ id: Text }, closed)).gives<Preview>(),
  /** `index` is the candidate's place in the scan. */
  previewCandidate: call(
    Type.Object({ scan: Text, index: Type.Integer({ minimum: 0 }) }, closed),
  ).gives<Preview>(),
  /** Fetches a plugin that settings declare, and that is missing. */
  previewDeclared: call(Ref).gives<Preview>(),
  /** Reads the source of an expired or spent preview again. */
  previewAgain: call(Type.Object({ token: Text }, closed)).gives<Preview>(),
  importPreview: changes(
    Type.Object({ token: Text, as: Type.Optional(Text) }, closed),
  ).gives<Installed>(),
  /** Instead of `importPreview`: also writes its entry into the settings. It approves nothing. */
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
