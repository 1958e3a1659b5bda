kind: hero
name: Ines
themes:
  - name: Ferry pilot
    tags: [long pole, knows the shoals]
    weaknesses: [owes everyone]
backpack: [lantern]
statuses: [wounded-2]
scratched: [lantern]
