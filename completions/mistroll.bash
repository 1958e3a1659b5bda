# Tab completion of mistroll for bash. Add this line to ~/.bashrc:
#   eval "$(mistroll completions bash)"

_mistroll() {
    local reply
    COMPREPLY=()
    # The replies come quoted for the place where they will stand.
    while IFS= read -r reply; do
        COMPREPLY+=("$reply")
    done < <(mistroll __complete "${COMP_LINE:0:COMP_POINT}" "${COMP_LINE:COMP_POINT}" "$2" 2>/dev/null)
    if [[ ${#COMPREPLY[@]} -eq 1 && ${COMPREPLY[0]} == *[-/] ]]; then
        compopt -o nospace 2>/dev/null
    fi
    return 0
}

complete -F _mistroll mistroll
