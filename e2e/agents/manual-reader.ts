import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { CLI } from "../support/sandbox.ts";
import { answersOf, filledIn, firstMissing, QUESTION, type Step, stepsOf } from "./manual-page.ts";
import { expect, type Machine, test, writeFile } from "./rig.ts";

export interface Person {
  home: string;
  project: string;
  env: Record<string, string>;
}

/** Someone with `plugseal` on the PATH, who has used Claude Code in the git project ~/shop. */
export async function newPerson(machine: Machine, name: string, cloneOf?: Person): Promise<Person> {
  const home = join(dirname(machine.home), "home", name);
  const project = join(home, "shop");
  const bin = join(home, "bin");
  mkdirSync(bin, { recursive: true });
  symlinkSync(CLI, join(bin, "plugseal"));
  writeFile(join(home, ".gitconfig"), `[user]\nname = ${name}\nemail = ${name}@example.com\n`);
  writeFile(join(home, ".claude/settings.json"), "{}");
  const projects = { [project]: { hasTrustDialogAccepted: true } };
  writeFile(join(home, ".claude.json"), JSON.stringify({ projects }));
  const git = cloneOf ? ["clone", cloneOf.project] : ["init"];
  expect((await machine.run(["git", ...git, project])).code).toBe(0);
  const env = {
    HOME: home,
    PLUGSEAL_HOME: join(home, ".plugseal"),
    PLUGSEAL_VAULT_KEY: randomBytes(32).toString("base64"),
    PATH: `${bin}:${machine.env.PATH}`,
  };
  return { home, project, env };
}

/** Runs a command on a real terminal. A question that the page does not answer gets Ctrl+C. */
async function type(machine: Machine, who: Person, command: string, answers: string[]) {
  const terminal = ["script", "--quiet", "--return", "--command", command, "/dev/null"];
  const child = machine.start(terminal, { cwd: who.project, env: who.env });
  let raw = "";
  let asked = 0;
  child.stdout.setEncoding("utf8").on("data", (chunk) => {
    raw += chunk;
    if (raw.split(QUESTION).length - 1 > asked) {
      child.stdin.write(answers[asked++] ?? "\u0003");
    }
  });
  const [code] = await once(child, "close");
  const screen = stripVTControlCharacters(raw).replaceAll(dirname(machine.home), "");
  return { code, asked, screen: screen.replaceAll("\r", "") };
}

interface Story {
  /** What happens, outside the terminal, before a section. It may hand over to someone else. */
  before?: Record<string, (step: Step) => unknown>;
  /** The commands that are meant to fail, in order. */
  failing?: string[];
}

/** Types every command of a page, and expects what the page shows. Leaves the whole transcript. */
export async function follow(machine: Machine, first: Person, page: string, story: Story = {}) {
  const steps = stepsOf(page);
  const before = new Map(Object.entries(story.before ?? {}));
  const values = new Map<string, string>();
  const failed: string[] = [];
  let who = first;
  expect(steps.length).toBeGreaterThan(0);
  for (const step of steps) {
    const next = (await before.get(step.section)?.(step)) as Person | undefined;
    before.delete(step.section);
    who = next?.env ? next : who;
    const answers = answersOf(step);
    const { code, asked, screen } = await type(
      machine,
      who,
      filledIn(step.command, values),
      answers,
    );
    const told = `$ ${step.command}\n${screen}`;
    appendFileSync(test.info().outputPath("transcript.txt"), `${told}(exit ${code})\n\n`);
    expect.soft(firstMissing(step, screen, values), told).toBeUndefined();
    expect.soft(asked, `The questions of ${told}`).toBe(answers.length);
    if (code !== 0) {
      failed.push(step.command);
    }
  }
  expect([...before.keys()], "Sections that the page no longer has").toEqual([]);
  expect(failed).toEqual(story.failing ?? []);
}
