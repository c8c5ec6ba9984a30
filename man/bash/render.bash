# Bash completion for render. The options, node types and suffixes come from the program.

# Prints a line for each spelling of each option, with the name of its argument: "-o FILE".
_render_options() {
    "$1" --help 2>/dev/null | awk 'match($0, /^ +-[^ ]+( -[^ ]+)?( [[A-Z][^ ]*)?/) {
        count = split(substr($0, 1, RLENGTH), words, /,? +/)
        argument = words[count] ~ /^-/ ? "" : words[count]
        for (i = 1; i <= count; i++) {
            if (words[i] ~ /^-/) {
                print words[i], argument
            }
        }
    }'
}

# Prints the suffixes of scenes and models, as "scn|pbrt|obj".
_render_suffixes() {
    "$1" --help 2>/dev/null | sed -n '/^Scenes of/ { N; s/^[^:]*:/scn/; s/\n[^:]*://; s/ \./|/g; p; }'
}

# Prints "NAME=" for each param of the scenes on the line.
_render_params() {
    local word
    for word in "${words[@]}"; do
        if [[ $word == *.scn && -f $word ]]; then
            sed -n 's/^[[:space:]]*param[[:space:]]\+\([A-Za-z0-9_]\+\).*/\1=/p' -- "$word"
        elif [[ $word == *.xml && -f $word ]]; then
            grep -o '<default[^>]*>' -- "$word" | sed -n 's/.* name="\([A-Za-z0-9_]\+\)".*/\1=/p'
        fi
    done
}

_render_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

_render() {
    local cur prev words cword split
    _init_completion -s -n : || return
    local program=${1/#\~\//$HOME/} options argument
    options=$(_render_options "$program")
    argument=$(awk -v option="$prev" '$1 == option { print $2 }' <<<"$options")

    if [[ $prev == -d || $prev == --device ]]; then
        _render_offer "auto cpu cuda"
    elif [[ $prev == -D ]]; then
        _render_offer "$(_render_params)"
        compopt -o nospace
    elif [[ $argument == "[NODE]" ]]; then
        _render_offer "$("$program" --describe | awk '!NF { exit } { print $1 }')"
    elif [[ $prev == --cameras ]]; then
        _filedir json
    elif [[ $argument == FILE ]]; then
        _filedir
    elif [[ $argument == DIR ]]; then
        _filedir -d
    elif [[ $argument || $split == true ]]; then
        return
    elif [[ $cur == -* ]]; then
        _render_offer "$(cut -d ' ' -f 1 <<<"$options")"
    elif [[ " ${words[*]:1:cword} " == *" --merge "* ]]; then
        _filedir exr
    else
        _filedir "@($(_render_suffixes "$program"))?(.gz|.GZ)"
    fi
}

complete -F _render render
