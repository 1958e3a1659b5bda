kind: challenge
name: Eel King
tags: [slick hide]
limits:
  Harm: 3
  Scare: 3
threats:
  - name: Coil
    description: It circles the boat.
    consequences:
      - "It bites ({wounded-2}, and scratch lantern)"
      - The water heaves (soaked-1 to the whole shoal)
statuses: [wounded-1]
