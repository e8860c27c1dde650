# Usage: zsh -f complete.zsh FOLDER LINE
# Types a line and a Tab in a zsh that has the folder's completions, and prints what it offers.
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D"
zpty -w shell 'compadd() {
  local -a found
  [[ ${@[1,(i)(-|--)]} == *-(O|A|D)\ * ]] || builtin compadd -O found "$@"
  (($#found)) && print -l "" offer:$^found
  builtin compadd "$@"
}; finish() { zle complete-word; print "\nthe" "end" }; zle -N finish; bindkey "^I" finish'
zpty -w -n shell "$2"$'\t'
zpty -r shell output '*the end*'
zpty -d shell
print -l -- ${(ou)${(M)${(f)${output//$'\r'}}:#offer:*}#offer:}
