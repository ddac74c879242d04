import type { ReactNode } from "react";
import type { Program } from "../../shared/program.ts";
import { byteSize, count } from "../../shared/wording.ts";
import { Badge } from "../ui/Badge.tsx";
import { Fact, Facts } from "../ui/Facts.tsx";
import { Section } from "../ui/Section.tsx";
import type { OpenFile } from "./controls.ts";
import { FileLink } from "./FileLink.tsx";
import { ReachBadge } from "./ReachBadge.tsx";

const PAGE_BYTES = 64 * 1024;

const NATIVE_REACH =
  "JavaScript that can use files and the network, and start programs. What limits it is the access that you approve, whatever it declares.";

const REACH: Record<Program["type"], string> = {
  wasm: "WebAssembly. It gets its input and settings, and cannot reach your files, the network or other programs.",
  node: NATIVE_REACH,
  module: NATIVE_REACH,
};

export function ProgramReach({ program }: { program: Program }): ReactNode {
  return (
    <div className="card-row">
      {program.type === "wasm" ? <ReachBadge reach="sandboxed" /> : <Badge>Native code</Badge>}
      <p className="card-row-main soft">{REACH[program.type]}</p>
    </div>
  );
}

function ceilingsOf(program: Program): string {
  const time = `${count(program.timeoutMs / 1000, "second")} a call`;
  if (program.type !== "wasm") {
    return time;
  }
  const memory = byteSize(program.memoryPages * PAGE_BYTES);
  return `${time}, a metered number of instructions, and ${memory} of memory`;
}

interface ProgramFactsProps {
  program: Program;
  openFile: OpenFile;
}

export function ProgramFacts({ program, openFile }: ProgramFactsProps): ReactNode {
  return (
    <Section heading="h4" title="Program" note="Its code runs in a process apart from Plugseal's.">
      <div className="card card-rows">
        <ProgramReach program={program} />
      </div>
      <Facts>
        <Fact label="Code">
          <FileLink place={{ path: program.entry }} openFile={openFile} />
        </Fact>
        <Fact label="Ceilings">{ceilingsOf(program)}</Fact>
        {program.type === "wasm" && program.wasi.length > 0 && (
          <Fact label="System interface">Only {program.wasi.join(", ")}</Fact>
        )}
      </Facts>
    </Section>
  );
}
