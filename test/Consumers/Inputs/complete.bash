# shellcheck shell=bash
# usage: complete.bash SCRIPT LINE...
# Prints what bash would offer at the end of each line.
# shellcheck source=/dev/null
. "$1"
for COMP_LINE in "${@:2}"; do
  COMP_POINT=${#COMP_LINE}
  read -ra COMP_WORDS <<<"$COMP_LINE"
  COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
  read -r _ _ _ _ function _ <<<"$(complete -p "${COMP_WORDS[0]}")"
  "$function" "${COMP_WORDS[0]}"
  echo "$COMP_LINE: ${COMPREPLY[*]}."
done
