import { spawnSync } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { skillText } from "../support/packages.ts";
import { CLI, expect, type Sandbox, test } from "../support/sandbox.ts";

test.skip(process.platform === "win32", "The command on the PATH is a shell script here.");

/** Each loads the script as the manual says, and prints what Tab offers at the end of $LINE. */
const SHELLS = {
  bash: [
    "-c",
    `eval "$(plugseal completion bash)"; IFS=" " read -ra COMP_WORDS <<< "$LINE."
     COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); COMP_WORDS[COMP_CWORD]=\${COMP_WORDS[COMP_CWORD]%.}
     _plugseal; echo "\${COMPREPLY[@]}"`,
  ],
  fish: ["-c", 'plugseal completion fish | source; complete -C "$LINE"'],
  pwsh: [
    "-Command",
    `plugseal completion powershell | Out-String | Invoke-Expression
     (TabExpansion2 $env:LINE $env:LINE.Length).CompletionMatches.CompletionText`,
  ],
  // zsh completes only in a terminal. There the line is then run, and plugseal only echoes.
  zsh: [
    "-fc",
    `zmodload zsh/zpty; zpty z zsh -fi
     zpty -w z 'eval "$(plugseal completion zsh)"; plugseal() { [[ $1 = completion ]] && command plugseal $@ || echo "<$@[-1]>" $((6*7)) }'
     zpty -w z "$LINE"$'\\t'; zpty -r z shown '*> 42*'; echo \${\${shown##*<}%%>*}`,
  ],
};

function tabIn(sandbox: Sandbox, shell: keyof typeof SHELLS) {
  const bin = sandbox.write("bin", {
    plugseal: `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`,
  });
  chmodSync(join(bin, "plugseal"), 0o755);
  const env = {
    ...sandbox.env,
    PATH: bin + delimiter + sandbox.env.PATH,
    POWERSHELL_TELEMETRY_OPTOUT: "1",
    POWERSHELL_UPDATECHECK: "Off",
  };
  const skill = (name: string) => ({ [`.codeagent/skills/${name}/SKILL.md`]: skillText("any") });
  sandbox.write(sandbox.project, { ...skill("tidy"), ...skill("笔记"), ...skill("x$(date)") });
  sandbox.write("other", { ".git/HEAD": "", ...skill("elsewhere") });
  return (line: string) => {
    const { stdout, error } = spawnSync(shell, SHELLS[shell], {
      cwd: sandbox.project,
      env: { ...env, LINE: `plugseal ${line}` },
      encoding: "utf8",
      timeout: 30_000,
    });
    test.skip((error as NodeJS.ErrnoException)?.code === "ENOENT", `${shell} is not on the PATH.`);
    return stdout.trim().split(/\s+/).join(" ");
  };
}

test("Tab offers commands, flags, agents and plain ids, and changes nothing", ({ sandbox }) => {
  const tab = tabIn(sandbox, "bash");
  expect(tab("un")).toBe("undecline unlink unselect");
  expect(tab("help trash ")).toBe("list recover");
  expect(tab("plugin ins")).toBe("install");
  expect(tab("link claude --")).toBe(
    "--built-in --dry-run --global --help --json --no-built-in --version --workspace",
  );
  expect(tab("plan --target co")).toBe("codex copilot");
  expect(tab("disable tidy ")).toBe("tidy 笔记");
  expect(tab("plugin disable ")).toBe("");
  expect(tab("-C ../other show ")).toBe("elsewhere");
  expect(existsSync(sandbox.plugsealHome)).toBe(false);
});

for (const shell of ["fish", "pwsh", "zsh"] as const) {
  test(`${shell} completes commands, ids and files`, { tag: "@slow" }, ({ sandbox }) => {
    const tab = tabIn(sandbox, shell);
    sandbox.write(sandbox.project, { "kit.zip": "" });
    expect(tab("rollb")).toBe("rollback");
    expect(tab("-C ../other show ")).toBe("elsewhere");
    expect(tab("install ki")).toContain("kit.zip");
  });
}
