kind: scene
name: The Salt Mine

# Who is in it, by the names of their sheets. A template comes as a copy.
heroes: [tamsin, joren]
challenges: [foreman, brine-widow, gloomcrab-1]

# A + helps the heroes and a - hinders them: [-dark, +flour sacks, rotten floor].
tags: [-dripping]
statuses: []

# A clock fills as the status of its name grows.
limits:
  # fire: {tier: 4, progress: true, on_max: The roof comes down.}

# The place's own, which the next action meets.
threats:
  # - name: The floor sags
  #   consequences: ["A leg goes through ({stuck-2})"]
hidden: [brine-widow, gloomcrab-1]
