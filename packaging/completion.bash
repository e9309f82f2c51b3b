# shellcheck shell=bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Completion for subarch and the drivers. It asks the programs for their flags
# and names.

# Sets $word to the last word, which bash has split at '=' and ':'.
_subarch_word() {
  word=${COMP_LINE:0:COMP_POINT}
  word=${word##*[[:space:]]}
}

# _subarch_reply PREFIX CANDIDATES: PREFIX is the part of $word that stays.
_subarch_reply() {
  local candidate
  COMPREPLY=()
  for candidate in $2; do
    [[ $1$candidate == "$word"* ]] || continue
    candidate=$1$candidate
    [[ $word != *=* || $COMP_WORDBREAKS != *=* ]] || candidate=${candidate#*=}
    COMPREPLY+=("$candidate")
  done
  [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null || true
}

# _subarch_names SUBARCH: completes the last name of a list.
_subarch_names() {
  _subarch_reply "${word%"${word##*[=,]}"}" \
    "native all $("$1" list | grep -oE '^(sm_|gfx)[[:alnum:]-]+')"
}

_subarch_flags() { grep -oE -- '^ +--[a-z-]+=?'; }

_subarch() {
  local word
  _subarch_word
  case $COMP_CWORD:${COMP_WORDS[1]}:$word in
  1:*) _subarch_reply "" "$("$1" --help | grep -oE '^  [a-z][a-z-]+')" ;;
  *:--format=*)
    _subarch_reply --format= \
      "$("$1" "${COMP_WORDS[1]}" --help | sed -n 's/,//g; s/.*=FORMAT//p')"
    ;;
  *:scan:--exclude=*) COMPREPLY=() ;;
  *:--device=* | *:--exclude=*) _subarch_names "$1" ;;
  *:-*=*) COMPREPLY=() ;;
  *:-*) _subarch_reply "" "$("$1" "${COMP_WORDS[1]}" --help | _subarch_flags)" ;;
  *:inspect:* | *:check-facts:* | *:detect:* | *:config:* | *:scan:* | *:report:*)
    COMPREPLY=()
    ;;
  *) _subarch_names "$1" ;;
  esac
}

_subarch_clang() {
  local word
  _subarch_word
  case $word in
  --*target-subarchs=* | --offload-arch=* | --cuda-gpu-arch=*)
    _subarch_names "${1%-clang*}"
    ;;
  --subarch-bounds=*)
    _subarch_reply --subarch-bounds= "off declared inferred specialized"
    ;;
  -*=*) COMPREPLY=() ;;
  -*)
    _subarch_reply "" "$("$1" --help | sed '/^$/,$d' | _subarch_flags)
      $("$1" --autocomplete="$word" | cut -f1)"
    ;;
  *) COMPREPLY=() ;;
  esac
}

_subarch_hipcc() { _subarch_clang "${1%hipcc}clang"; }

_subarch_nvcc() {
  local word
  _subarch_word
  case $word in
  --*target-subarchs=* | -arch=*) _subarch_names "${1%-nvcc}" ;;
  -*=*) COMPREPLY=() ;;
  -*)
    _subarch_reply "" \
      "$("$1" --help | grep -oP -- '^ *\K--[\w-]+=?|\(\K-[\w-]+(?=\))')"
    ;;
  *) COMPREPLY=() ;;
  esac
}

complete -o default -F _subarch subarch
complete -o default -F _subarch_clang subarch-clang subarch-clang++
complete -o default -F _subarch_nvcc subarch-nvcc
complete -o default -F _subarch_hipcc subarch-hipcc
