import { localToolNamed } from "../../../shared/declared-tools.ts";
import type { Failure } from "../../../shared/failure.ts";
import {
  isInstructionPack,
  PACKAGE,
  type PartQuestion,
  type RequiredPlugin,
  type Requirements,
  type Selection,
  type Unresolved,
} from "../../../shared/requirements.ts";
import type { Boundary } from "../../../shared/review.ts";
import { refKey } from "../../../shared/workspace.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import type { Workspace } from "../base/workspace.ts";
import { mappingOf } from "../delivery/native/mapping.ts";
import type { Package } from "../formats/package.ts";
import { type Ledger, ledgerKey, readLedger } from "../state/ledger.ts";
import { findSlots, type Slot } from "../state/workspace/slots.ts";
import { hookOf, toolBoundaryOf } from "../trust/boundaries.ts";
import { SlotIndex } from "../trust/find.ts";
import { inspectAll } from "../trust/list.ts";
import { Graph, type Known } from "../trust/requirements/graph.ts";
import { selectionsAmong } from "../trust/requirements/selection.ts";
import { type OpenReview, reviewInstalled } from "../trust/review.ts";
import { obstacleTo } from "../trust/tool-obstacles.ts";
import { newAccess } from "./access.ts";
import type { Context } from "./decide.ts";
import { withPackages } from "./packages/review.ts";

/** A plugin and its requirements, with the bytes behind them. */
export interface OpenRequirements {
  requirements: Requirements;
  /** By `plugin:<id>`. */
  shown: Map<string, OpenReview>;
}

const ASKING_ORDER: Boundary["kind"][] = [
  "member",
  "active-content",
  "native-code",
  "agent-code",
  "mcp",
  "tool",
  "hook",
];

/** Execute bits are outside the digest, but inside a tool's contract and the sealed copy. */
function isSealedAs({ record }: Slot, { review }: OpenReview): boolean {
  const executables = review.files.filter((file) => file.executable).map(({ path }) => path);
  return (
    record?.enabled === true &&
    record.approval?.digest === review.digest &&
    record.approval.executables.join("\n") === executables.join("\n")
  );
}

function obstacleToHook(opened: Package, boundary: string): string | undefined {
  const hook = hookOf(opened, boundary);
  const tool = hook?.kind === "tool-hook" ? localToolNamed(opened.extension, hook.tool) : undefined;
  return tool && obstacleTo(tool)?.reason;
}

function questionsOf(slot: Slot, shown: OpenReview): PartQuestion[] {
  const { review, current } = shown;
  const extension = refKey(slot);
  const boundaries = review.boundaries
    .filter(({ id }) => !isInstructionPack(review, id))
    .toSorted((a, b) => ASKING_ORDER.indexOf(a.kind) - ASKING_ORDER.indexOf(b.kind));
  const approved = isSealedAs(slot, shown);
  return [
    { extension, id: PACKAGE, hash: review.digest, approved, needs: [], mappings: [] },
    ...boundaries.map((boundary) => {
      const { id, hash, approved } = boundary;
      const tool = toolBoundaryOf(current, id);
      const needs = tool === undefined ? [PACKAGE] : [PACKAGE, tool];
      const obstacle = obstacleToHook(current, id);
      const mappings = mappingOf(current.extension, id);
      return { extension, id, hash, approved, boundary, needs, obstacle, mappings };
    }),
  ];
}

function pluginOf(slot: Slot, shown: OpenReview, selection: Selection | undefined): RequiredPlugin {
  const { review } = shown;
  const isRuledOut = selection?.state === "declined" || selection?.state === "shadowed";
  return {
    kind: slot.kind,
    id: slot.id,
    identity: review.identity,
    standing: selection,
    review,
    questions: isRuledOut ? [] : questionsOf(slot, shown),
    instructions: review.boundaries.filter(({ id }) => isInstructionPack(review, id)),
  };
}

function unreadable({ kind, id }: Slot, error: Failure, selection?: Selection): RequiredPlugin {
  return { kind, id, standing: selection, error, questions: [], instructions: [] };
}

function dependenciesOf({ review }: OpenReview, graph: Graph, unresolved: Unresolved[]): Known[] {
  return (review.requires ?? []).flatMap((requirement) => {
    const found = graph.candidates(requirement);
    if (found.length === 1) {
      return found;
    }
    const { id, identity: requires = id, optional } = requirement;
    const problem = found.length === 0 ? "missing" : "ambiguous";
    unresolved.push({ extension: refKey(review), requires, optional, problem });
    return [];
  });
}

/** The review, with the packages that an earlier one of the same bytes found. It downloads nothing. */
function withFetched(shown: OpenReview, fetched: OpenRequirements): OpenReview {
  const { review } = shown;
  const earlier = fetched.shown.get(refKey(review))?.review;
  const found = new Map(earlier?.boundaries.map((each) => [each.id, each]));
  const boundaries = review.boundaries.map((now) => {
    const then = earlier?.digest === review.digest && now.kind === "mcp" && found.get(now.id);
    return then ? { ...then, approved: then.approved && now.approved } : now;
  });
  return { ...shown, review: { ...review, boundaries } };
}

/**
 * Reads a plugin and all that it requires, optional ones too. It writes only to the cache. Under
 * the lock, `fetched` stands in for the network.
 */
export async function openRequirements(
  context: Context,
  name: string,
  ledger: Ledger = readLedger(context.workspace),
  fetched?: OpenRequirements,
): Promise<OpenRequirements> {
  const { workspace } = context;
  const index = new SlotIndex(workspace, ledger);
  const root = index.require(name);
  const installed = findSlots(workspace, ledger).filter(({ kind }) => kind === "plugin");
  const { known } = await inspectAll(workspace, installed);
  const graph = new Graph(known);
  const selections = selectionsAmong(workspace, known);

  const requirements: Requirements = { root: refKey(root), plugins: [], unresolved: [] };
  const shown: OpenRequirements["shown"] = new Map();
  // A set is iterated to its end even as it grows, and takes no plugin twice.
  const slots = new Set([root]);
  for (const slot of slots) {
    const selection = selections.get(ledgerKey(slot));
    try {
      const plain = await reviewInstalled(workspace, ledger, slot);
      const opened = fetched ? withFetched(plain, fetched) : await withPackages(context, plain);
      shown.set(refKey(slot), opened);
      requirements.plugins.push(pluginOf(slot, opened, selection));
      for (const dependency of dependenciesOf(opened, graph, requirements.unresolved)) {
        slots.add(index.require(refKey(dependency)));
      }
    } catch (error) {
      if (slot === root) {
        throw error;
      }
      requirements.plugins.push(unreadable(slot, expectedFailure(error), selection));
    }
  }
  return { requirements, shown };
}

export async function reviewRequirements(
  workspace: Workspace,
  name: string,
): Promise<Requirements> {
  return (await openRequirements({ workspace, access: newAccess() }, name)).requirements;
}
