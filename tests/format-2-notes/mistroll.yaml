# This file makes its folder a mistroll campaign: sheets are in sheets/, the journal in .mistroll/.
format: 1
examples: false   # the bundled examples are not listed or offered

# House rules. These are the usual ones; take away the # to change one.
# rules:
#   hero_limit: 5       # 1 to 6; a sheet's own limit wins
#   mark_improve: tag   # tag: for each weakness; theme: once a theme and roll; never
#   doubles: true       # false: double ones and sixes are just 2 and 12
#   invoke_statuses: named   # all: every roll is made as if with --all-statuses
#   approve_rolls: true # false: a player's roll is played at once
# statuses:             # added to the built-in lists
#   good: []
#   bad: []
#   families: {}        # such as {scare: [jumpy]}
