import { type Command, Option } from "commander";
import { AGENT_IDS } from "../../../shared/delivery.ts";
import { lazily } from "./declare.ts";

const DRY_RUN = ["--dry-run", "show the plan, and change nothing"] as const;

export function addDeliveryCommands(program: Command): void {
  program
    .command("agents")
    .description("List the agents, and which are installed and linked")
    .action(lazily(() => import("../commands/delivery.ts"), "agents"));
  program
    .command("link <agent>")
    .summary("Deliver what is enabled to an agent, from now on")
    .description(`Deliver what is enabled to one of: ${AGENT_IDS.join(", ")}`)
    .option("--built-in", "also deliver the built-in skills")
    .option("--no-built-in", "stop delivering them")
    // Every link checks. Scripts that pass either of these go on working.
    .addOption(new Option("--start-check").hideHelp())
    .addOption(new Option("--no-start-check").hideHelp())
    .option(...DRY_RUN)
    .action(lazily(() => import("../commands/delivery.ts"), "link"));
  program
    .command("unlink <agent>")
    .description("Take back all that was delivered to an agent")
    .option(...DRY_RUN)
    .action(lazily(() => import("../commands/delivery.ts"), "unlink"));
  program
    .command("plan")
    .description("Show what sync would do")
    .option("--target <agent>", "only for this agent, as if it were linked")
    .action(lazily(() => import("../commands/delivery.ts"), "plan"));
  program
    .command("sync")
    .description("Bring the linked agents' folders in line with what is approved")
    .option(...DRY_RUN)
    .action(lazily(() => import("../commands/delivery.ts"), "sync"));
  program
    .command("status")
    .description("Show what each linked agent has and lacks, and the next step")
    .action(lazily(() => import("../commands/delivery.ts"), "status"));
}
