/**
 * Each script sends the words up to the cursor, one to a line, and offers the lines that come
 * back. When none do, the shell offers files.
 */
export const SCRIPTS = {
  bash: `_plugseal() {
  local IFS=$'\\n'
  COMPREPLY=($(printf '%s\\n' "\${COMP_WORDS[@]:0:COMP_CWORD+1}" | plugseal completion bash --next 2>/dev/null))
}
complete -o default -F _plugseal plugseal
`,
  zsh: `_plugseal() {
  local -a found
  found=(\${(f)"$(print -rl -- "\${(@Q)words[1,CURRENT]}" | plugseal completion zsh --next 2>/dev/null)"})
  compadd -a found || _files
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _plugseal plugseal
`,
  fish: `function __plugseal_next
    set -l word (commandline -ct)
    set -l found (printf '%s\\n' (commandline -opc) "$word" | plugseal completion fish --next 2>/dev/null)
    string length -q -- $found; and printf '%s\\n' $found; or __fish_complete_path "$word"
end
complete -c plugseal -f -a '(__plugseal_next)'
`,
  powershell: `Register-ArgumentCompleter -Native -CommandName plugseal -ScriptBlock {
  param($word, $line, $cursor)
  $before = $line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor }
  @($before.Extent.Text) + $word | plugseal completion powershell --next 2>$null
}
`,
};

export type Shell = keyof typeof SCRIPTS;
