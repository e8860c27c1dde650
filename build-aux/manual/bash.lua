-- Completion for bash. Where it offers nothing, bash offers files.

local SCRIPT = [==[
# Completion of wits for bash. Generated from the command's help.

_wits() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} offers each
    COMPREPLY=()
    for each in "${COMP_WORDS[@]:0:COMP_CWORD}"; do
        [[ $each != -- ]] || return 0
    done
    # Bash makes a word of the "=" in --flag=value.
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if ((COMP_CWORD == 1)); then
        offers="@names --help --version"
    else
        case "${COMP_WORDS[1]} $before $word" in
        "help help "*) offers="@names" ;;
@cases
        *) return 0 ;;
        esac
    fi
    compopt +o default 2>/dev/null
    for each in $offers; do
        [[ $each != "$word"* ]] || COMPREPLY+=("$each")
    done
}

complete -o default -F _wits wits
]==]

return function(commands)
  local names, cases = {}, {}
  local function add(pattern, action)
    cases[#cases + 1] = ("        %s) %s ;;"):format(pattern, action)
  end
  for index, command in ipairs(commands) do
    names[index] = command.name
    local flags = {}
    for place, flag in ipairs(command.flags) do
      flags[place] = flag.name
      if flag.value and not flag.takes_file then
        add(('"%s %s "*'):format(command.name, flag.name),
          ('offers="%s"'):format(table.concat(flag.choices, " ")))
      end
    end
    add(('"%s "*" -"*'):format(command.name), ('offers="%s"'):format(table.concat(flags, " ")))
  end
  return (SCRIPT:gsub("@(%a+)",
    { names = table.concat(names, " "), cases = table.concat(cases, "\n") }))
end
