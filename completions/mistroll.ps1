# Tab completion of mistroll for PowerShell. Add this line to the file that $PROFILE names:
#   mistroll completions powershell | Out-String | Invoke-Expression

Register-ArgumentCompleter -Native -CommandName mistroll -ScriptBlock {
    param($typed, $command, $cursor)
    $line = @{ before = @(); word = ''; after = @() }
    foreach ($element in $command.CommandElements | Select-Object -Skip 1) {
        $text = $element.Extent.Text
        if ($element.Value -is [string]) { $text = $element.Value }
        if ($element.Extent.EndOffset -lt $cursor) { $line.before += $text }
        elseif ($element.Extent.StartOffset -ge $cursor) { $line.after += $text }
        else { $line.word = $text }
    }
    $env:MISTROLL_LINE = ConvertTo-Json $line -Compress
    try { $answer = mistroll __complete powershell 2>$null | ConvertFrom-Json }
    finally { Remove-Item Env:MISTROLL_LINE }
    foreach ($reply in $answer.replies) {
        [System.Management.Automation.CompletionResult]::new(
            $reply.quoted, $reply.word, 'ParameterValue', $reply.word)
    }
}
