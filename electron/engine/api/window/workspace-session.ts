import type { Scan } from "../../../../shared/discovery.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { WorkspaceState } from "../../../../shared/ipc-results.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { type Workspace, workspaceInfo } from "../../base/workspace.ts";
import type { Package } from "../../formats/package.ts";
import type { Source } from "../../sources/source.ts";
import { readLedger } from "../../state/ledger.ts";
import { listExtensions } from "../../trust/list.ts";
import type { OpenReview } from "../../trust/review.ts";
import type { Context, Proposal } from "../decide.ts";
import { recoverAtStart } from "../start.ts";
import type { Host } from "./host.ts";
import type { Network } from "./network.ts";
import { Previews } from "./previews.ts";
import type { ServerTests } from "./server-tests.ts";

/** What the window holds for one workspace. Its previews, runs and test servers end with it. */
export class WorkspaceSession {
  readonly workspace: Workspace;
  readonly host: Host;
  readonly network: Network;
  readonly imports = new Previews<{ shown: OpenReview; read(): Promise<Package> }>();
  readonly updates = new Previews<Proposal<"update"> & { isRollback: boolean }>();
  readonly adoptions = new Previews<Proposal<"adopt">>();
  readonly requirements = new Previews<Proposal<"requirements">>();
  /** The last of each, since a dropped folder must not end the scan that Discover shows. */
  readonly scans = new Map<"local" | "remote", Scan & { source: Source }>();
  /** Each run that is under way, with the plugin that it is of. */
  readonly runs = new Map<AbortController, string>();
  lastReview: OpenReview | undefined;
  serverTests: Promise<ServerTests> | undefined;

  constructor(workspace: Workspace, network: Network, host: Host) {
    this.workspace = workspace;
    this.network = network;
    this.host = host;
  }

  /** `onlyReads` is for a preview, whose failure refuses nothing. */
  context(onlyReads: boolean = false): Context {
    return { workspace: this.workspace, access: this.network.begin(), onlyReads };
  }

  /** The review on screen that has this digest. The page reads files from these alone. */
  shown(digest: string): OpenReview {
    const previews = [this.imports, this.adoptions].map(({ pending }) => pending?.shown);
    const required = this.requirements.pending?.shown.values() ?? [];
    const open = [this.updates.pending?.shown, this.lastReview, ...previews, ...required];
    const shown = open.find((each) => each?.review.digest === digest);
    if (shown === undefined) {
      throw new Refusal("preview-expired", "This review has been closed.", "Open it again.");
    }
    return shown;
  }

  async state(): Promise<WorkspaceState> {
    const workspace = workspaceInfo(this.workspace);
    try {
      await recoverAtStart();
      const ledger = readLedger(this.workspace);
      const extensions = await listExtensions(this.workspace, ledger);
      return { workspace, extensions, publishers: [...ledger.publishers.values()] };
    } catch (error) {
      return { workspace, extensions: [], publishers: [], error: expectedFailure(error) };
    }
  }

  async close(): Promise<void> {
    for (const run of this.runs.keys()) {
      run.abort();
    }
    await (await this.serverTests)?.close();
  }
}
