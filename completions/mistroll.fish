# Tab completion of mistroll for fish. To install it:
#   mistroll completions fish > ~/.config/fish/completions/mistroll.fish

function __mistroll_complete
    set -l before (commandline --current-process --cut-at-cursor | string collect)
    set -l whole (commandline --current-process | string collect)
    set -l after (string sub --start (math (string length -- "$before") + 1) -- "$whole")
    mistroll __complete "$before" "$after" 2>/dev/null
end

complete --command mistroll --no-files --arguments '(__mistroll_complete)'
