import { type Clutter, isTidy, TRASH_DAYS } from "../../../../shared/clutter.ts";
import type { ExtensionRef } from "../../../../shared/extension.ts";
import type { CallInput } from "../../../../shared/ipc.ts";
import type { Activity, WorkspaceState } from "../../../../shared/ipc-results.ts";
import type { SettingState } from "../../../../shared/program.ts";
import { type Installed, refKey, type TrashEntry } from "../../../../shared/workspace.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { type Workspace, workspaceInfo } from "../../base/workspace.ts";
import { readJournal } from "../../state/journal/journal.ts";
import { readLedger } from "../../state/ledger.ts";
import { folderOf } from "../../state/workspace/installed.ts";
import { describeTrashed, readTrash } from "../../state/workspace/trash.ts";
import { SlotIndex } from "../../trust/find.ts";
import { listExtensions } from "../../trust/list.ts";
import { disableExtensions, revokeBoundary } from "../activation.ts";
import { revokePublisher } from "../publishers.ts";
import type { Confirm } from "../question.ts";
import { recoverAtStart } from "../recover.ts";
import { recoverFromTrash, removeExtensions } from "../removal.ts";
import { restoreApproved } from "../restore.ts";
import { changeSetting, listSettings } from "../settings.ts";
import { Adoptions } from "./adoptions.ts";
import type { Agents } from "./agents.ts";
import { Imports } from "./imports.ts";
import type { Network } from "./network.ts";
import type { Permissions } from "./permissions.ts";
import { ProgramRuns } from "./program-runs.ts";
import { RequirementReviews } from "./requirements.ts";
import { type Previewed, Reviews } from "./reviews.ts";
import { Servers, type ServersHost } from "./servers.ts";
import type { Team } from "./team.ts";
import { Updates } from "./updates.ts";

const ACTIVITY_EVENTS = 500;

/** What the window does in one workspace. Its previews, runs and test servers end with it. */
export class WorkspaceSession {
  readonly workspace: Workspace;
  readonly imports: Imports;
  readonly updates: Updates;
  readonly adoptions: Adoptions;
  readonly requirements: RequirementReviews;
  readonly reviews: Reviews;
  readonly servers: Servers;
  readonly runs: ProgramRuns;
  readonly #network: Network;
  readonly #confirm: Confirm;

  constructor(workspace: Workspace, network: Network, host: ServersHost) {
    this.workspace = workspace;
    this.imports = new Imports(workspace, network);
    this.updates = new Updates(workspace, network, host.confirm);
    this.adoptions = new Adoptions(workspace, host.confirm);
    this.requirements = new RequirementReviews(workspace, host.confirm);
    this.reviews = new Reviews(workspace, host.confirm, () => this.#previewed());
    this.servers = new Servers(workspace, host);
    this.runs = new ProgramRuns(workspace, host.confirm);
    this.#network = network;
    this.#confirm = host.confirm;
  }

  /** Loaded on first use, so that the window opens sooner. */
  async permissions(): Promise<Permissions> {
    const loaded = await import("./permissions.ts");
    return new loaded.Permissions(this.workspace, this.#confirm);
  }

  async agents(): Promise<Agents> {
    const loaded = await import("./agents.ts");
    return new loaded.Agents(this.workspace, this.#confirm);
  }

  async team(): Promise<Team> {
    const loaded = await import("./team.ts");
    return new loaded.Team(this.workspace, this.#network, this.#confirm);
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

  discardPreview(): null {
    this.imports.previews.discard();
    this.updates.previews.discard();
    this.requirements.previews.discard();
    return null;
  }

  async signReview(input: CallInput<"signReview">): Promise<string | null> {
    return (await this.team()).sign(await this.reviews.open(input.ref), input);
  }

  async disable(ref: ExtensionRef): Promise<null> {
    await disableExtensions(this.workspace, [refKey(ref)]);
    return null;
  }

  async revokeBoundary({ ref, boundary }: CallInput<"revokeBoundary">): Promise<null> {
    await revokeBoundary(this.workspace, refKey(ref), boundary);
    return null;
  }

  listSettings(ref: ExtensionRef): Promise<SettingState[]> {
    return listSettings(this.workspace, refKey(ref));
  }

  changeSetting({ ref, key, text }: CallInput<"changeSetting">): Promise<SettingState[]> {
    return changeSetting(this.workspace, refKey(ref), key, text);
  }

  async restore(ref: ExtensionRef): Promise<TrashEntry | null> {
    return (await restoreApproved(this.workspace, refKey(ref))).trash;
  }

  async remove(ref: ExtensionRef): Promise<TrashEntry | null> {
    const [removal] = await removeExtensions(this.workspace, [refKey(ref)]);
    return removal?.trash ?? null;
  }

  recover({ entry }: CallInput<"recover">): Promise<Installed> {
    return recoverFromTrash(this.workspace, entry);
  }

  async prune(): Promise<Clutter | null> {
    const { findClutter, prune } = await import("../prune.ts");
    const clutter = findClutter(this.workspace.home, TRASH_DAYS);
    if (isTidy(clutter)) {
      return clutter;
    }
    const isConfirmed = await this.#confirm({ action: "prune", clutter });
    return isConfirmed ? prune(this.workspace, clutter) : null;
  }

  async revokePublisher({ fingerprint }: CallInput<"revokePublisher">): Promise<null> {
    await revokePublisher(this.workspace, fingerprint);
    return null;
  }

  folderOf(ref: ExtensionRef): string {
    const index = new SlotIndex(this.workspace, readLedger(this.workspace));
    return folderOf(this.workspace, index.require(refKey(ref)));
  }

  async getActivity(): Promise<Activity> {
    const { home, root } = this.workspace;
    const { events } = await readJournal(
      home,
      (each) => each.workspace === root,
      ACTIVITY_EVENTS + 1,
    );
    return {
      events: events.slice(-ACTIVITY_EVENTS).reverse(),
      hasOlder: events.length > ACTIVITY_EVENTS,
      trash: readTrash(this.workspace).map(describeTrashed),
    };
  }

  #previewed(): Previewed {
    const others = [this.imports.previews.pending, this.adoptions.previews.pending];
    return {
      update: this.updates.previews.pending,
      others: [...others, ...this.requirements.shown()],
    };
  }
}
