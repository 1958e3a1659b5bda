kind: hero
name: Piet

# A theme's name is a power tag too. Its weaknesses mark Improve.
themes:
  # - name: ferry keeper
  #   might: origin
  #   tags: [reads the river, long pole]
  #   weaknesses: [cannot swim]
  #   quest: Nobody drowns on my crossing.

# Power tags and weaknesses outside any theme.
tags: [strong back]
weaknesses: [slow]

# What the hero carries.
backpack: []

# Play keeps these up to date. A + or - says good or bad: [+lucky-2, -soaked-3].
story: []
statuses: []
scratched: []
