import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { installClient } from "../agents/install.ts";
import { TaskFailure } from "../task-failure.ts";
import type { Benchmark, Pair } from "./benchmark.ts";
import { type Project, scratchProject } from "./project.ts";
import { assertEnabled, importAndEnable, skillName, writeSkills } from "./skills.ts";

const PEER = { id: "skills", packageName: "skills", version: "1.7.4" };
const READ_FLOOR = join(import.meta.dirname, "read-floor.cjs");
const WRITE_FLOOR = join(import.meta.dirname, "write-floor.cjs");

/** The installed copy, the sealed one, and one for each agent. */
const COPIES = ["installed", "sealed", "claude", "codex"];

/** Each tool in a project of its own, and the skills that both are to install. */
interface Contest {
  source: string;
  ours: Project;
  theirs: Project;
  install(): void;
  peerAdd(): void;
  peerList(): string;
}

async function setUp(folder: string, amount: number): Promise<Contest> {
  if (Number.parseInt(process.versions.node, 10) < 22) {
    throw new TaskFailure("Not run: the npm package skills needs Node 22 or later.");
  }
  const program = join(await installClient(PEER), "skills", "bin", "cli.mjs");
  const source = writeSkills(join(folder, "source"), amount);
  const ours = scratchProject(join(folder, "ours"));
  const theirs = scratchProject(join(folder, "theirs"));
  const addFlags = ["--skill", "*", "-a", "claude-code", "codex", "-y"];
  return {
    source,
    ours,
    theirs,
    install(): void {
      ours.plugseal(["link", "claude"]);
      ours.plugseal(["link", "codex"]);
      importAndEnable(ours, source);
    },
    peerAdd: () => theirs.node([program, "add", source, ...addFlags]),
    peerList: () => theirs.node([program, "list"]),
  };
}

function assertDelivered({ ours, theirs }: Contest, amount: number): void {
  assertEnabled(ours, amount);
  for (const { cwd } of [ours, theirs]) {
    for (const agentFolder of [".claude", ".agents"]) {
      assert.equal(readdirSync(join(cwd, agentFolder, "skills")).length, amount);
    }
  }
}

function listing(amount: number, ratio: number): Benchmark {
  return {
    target: { ratio },
    rounds: 21,
    async prepare(folder: string): Promise<Pair> {
      const contest = await setUp(folder, amount);
      contest.install();
      contest.peerAdd();
      assertDelivered(contest, amount);
      assert(contest.peerList().includes(skillName(0)));
      return {
        subject: {
          label: `plugseal list of ${amount} enabled skills`,
          run: () => contest.ours.plugseal(["list"]),
        },
        baseline: { label: "skills list", run: contest.peerList },
        floor: {
          label: "read and hash them",
          run: () => contest.ours.node([READ_FLOOR, contest.source]),
        },
      };
    },
  };
}

export const peerListMany: Benchmark = { ...listing(1000, 0.22), floorTarget: { ratio: 1.3 } };
export const peerListFew: Benchmark = listing(20, 0.5);

export const peerInstall: Benchmark = {
  target: { ratio: 0.25 },
  rounds: 7,
  async prepare(folder: string): Promise<Pair> {
    const amount = 1000;
    const contest = await setUp(folder, amount);
    const bare = scratchProject(join(folder, "bare"));
    return {
      subject: {
        label: `Link two agents, then import, enable and deliver ${amount} skills`,
        reset: contest.ours.empty,
        run: contest.install,
      },
      baseline: { label: "skills add", reset: contest.theirs.empty, run: contest.peerAdd },
      floor: {
        label: "read and hash them, and write four copies",
        reset: bare.empty,
        run: () => bare.node([WRITE_FLOOR, contest.source, ...COPIES]),
      },
      finish: async () => assertDelivered(contest, amount),
    };
  },
};
