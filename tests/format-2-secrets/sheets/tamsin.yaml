kind: hero
name: Tamsin
themes:
  - {name: salt miner, tags: [pickaxe, sure footing], weaknesses: [bad knee]}
