import type { Workspace } from "../base/workspace.ts";
import type { Package } from "../formats/package.ts";
import type { Access } from "../sources/source.ts";
import type { Transaction } from "../state/change/transaction.ts";
import { journalRefusals } from "../state/journal/journal.ts";
import type { Occupancy } from "../state/workspace/occupancy.ts";
import type { Consent } from "../trust/approve.ts";
import type { Unpinned } from "../trust/policy/admission.ts";
import type { Updated } from "./take-in.ts";

export type { Consent };

export interface Context {
  workspace: Workspace;
  access: Access;
  /** Nobody means to approve anything yet, so a failure is not journalled as a refusal. */
  onlyReads?: boolean;
}

/** What a use case would do, once it has a yes. Its other fields are for showing. */
export interface Plan<Yes, Outcome> {
  /** The package that it brings in, if the policy may want a hash for it in place of a yes. */
  brings?: { opened: Package; unpinned: Unpinned };
  /** Checks the hashes in the answer against the bytes as they are now, and does all or nothing. */
  carryOut(yes: Yes): Promise<Outcome>;
}

/** A plan that `commitTogether` can carry out in one change with others of its kind. */
export interface Joinable<Yes> {
  /** The package, if it gets a folder of its own and replaces nothing. */
  needsRoom?: Package;
  within(transaction: Transaction, yes: Yes, occupancy?: Occupancy): Promise<Updated[]>;
}

/** Whatever needs a person's yes. `journalAs` is the action that a refusal is recorded under. */
const DECISIONS = {
  import: {
    journalAs: "import",
    load: async () => (await import("./decisions/import.ts")).planImport,
  },
  declare: {
    journalAs: "import",
    load: async () => (await import("./decisions/add.ts")).planDeclaration,
  },
  install: {
    journalAs: "install",
    load: async () => (await import("./decisions/install.ts")).planInstall,
  },
  add: {
    journalAs: "install",
    load: async () => (await import("./decisions/add.ts")).planAddition,
  },
  addServer: {
    journalAs: "install",
    load: async () => (await import("./decisions/add-server.ts")).planServerAddition,
  },
  update: {
    journalAs: "update",
    load: async () => (await import("./decisions/update.ts")).planUpdate,
  },
  adopt: {
    journalAs: "adopt",
    load: async () => (await import("./decisions/adopt.ts")).planAdoption,
  },
  undoAdoption: {
    load: async () => (await import("./decisions/undo-adoption.ts")).planUndoingAdoption,
  },
  enable: {
    journalAs: "enable",
    load: async () => (await import("./decisions/enable.ts")).planEnabling,
  },
  approve: {
    journalAs: "approve",
    load: async () => (await import("./decisions/approve.ts")).planApproval,
  },
  trustCode: {
    journalAs: "trust",
    load: async () => (await import("./decisions/approve.ts")).planTrust,
  },
  requirements: {
    journalAs: "approve",
    load: async () => (await import("./decisions/requirements.ts")).planRequirements,
  },
  enableReviewed: {
    journalAs: "enable",
    load: async () => (await import("./decisions/reviewed.ts")).planReviewedSet,
  },
  trustReviewer: { load: async () => (await import("./decisions/reviewed.ts")).planReviewer },
  attest: {
    journalAs: "attest",
    load: async () => (await import("./decisions/attest.ts")).planAttestation,
  },
  withdrawReview: {
    journalAs: "attest",
    load: async () => (await import("./decisions/withdraw.ts")).planWithdrawal,
  },
  approveTools: { load: async () => (await import("./decisions/rules.ts")).planTools },
  approveRules: {
    journalAs: "approve",
    load: async () => (await import("./decisions/rules.ts")).planRules,
  },
  editRules: { load: async () => (await import("./decisions/rules.ts")).planRulesEdit },
  link: { load: async () => (await import("./decisions/link.ts")).planLink },
  move: { load: async () => (await import("./decisions/move.ts")).planMove },
  remove: { load: async () => (await import("./decisions/remove.ts")).planRemoval },
  recover: { load: async () => (await import("./decisions/recover.ts")).planRecovery },
  prune: { load: async () => (await import("./decisions/prune.ts")).planPruning },
};

export type Decision = keyof typeof DECISIONS;

type Planner<Name extends Decision> = Awaited<ReturnType<(typeof DECISIONS)[Name]["load"]>>;
type PlanOf<Name extends Decision> = Awaited<ReturnType<Planner<Name>>>;
export type Intent<Name extends Decision> = Parameters<Planner<Name>>[1];
export type Yes<Name extends Decision> = Parameters<PlanOf<Name>["carryOut"]>[0];
export type Result<Name extends Decision> = Awaited<ReturnType<PlanOf<Name>["carryOut"]>>;

/** Only `commit` and `commitTogether` can carry one out. */
export type Proposal<Name extends Decision> = Omit<
  PlanOf<Name>,
  "carryOut" | "brings" | keyof Joinable<never>
> & {
  decision: Name;
  workspace: Workspace;
};

/** The hashes that a script gave beforehand, or a way to ask a person. A no is a `declined` refusal. */
export type Reply<Name extends Decision> = { pinned: Yes<Name> } | { ask(): Promise<Yes<Name>> };

/** Journals what `work` refuses, as a refusal of that decision. */
export function journalled<Value>(
  workspace: Workspace,
  decision: Decision,
  work: () => Promise<Value>,
): Promise<Value> {
  const row = DECISIONS[decision];
  return "journalAs" in row ? journalRefusals(workspace, row.journalAs, work) : work();
}

/** Works out what there is to decide. It changes nothing. */
export function propose<Name extends Decision>(
  context: Context,
  decision: Name,
  intent: Intent<Name>,
): Promise<Proposal<Name>> {
  const { workspace, onlyReads } = context;
  async function plan(): Promise<Proposal<Name>> {
    const planner = await DECISIONS[decision].load();
    const planned = (await planner(context, intent as never)) as PlanOf<Name>;
    return { ...planned, decision, workspace };
  }
  return onlyReads ? plan() : journalled(workspace, decision, plan);
}

/** Gets the answer, and carries the proposal out. Nobody is asked where the policy wants a hash. */
export function commit<Name extends Decision>(
  proposal: Proposal<Name> & { decision: Name },
  reply: NoInfer<Reply<Name>>,
): Promise<Result<Name>> {
  const { workspace, decision } = proposal;
  const { brings, carryOut } = proposal as unknown as Plan<Yes<Name>, Result<Name>>;
  return journalled<Result<Name>>(workspace, decision, async (): Promise<Result<Name>> => {
    if ("pinned" in reply) {
      return carryOut(reply.pinned);
    }
    if (brings !== undefined) {
      const { admit } = await import("../trust/policy/admission.ts");
      await admit(workspace, brings.opened, { unpinned: brings.unpinned });
    }
    return carryOut(await reply.ask());
  });
}
