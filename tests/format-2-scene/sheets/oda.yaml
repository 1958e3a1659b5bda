kind: hero
name: Oda
themes: [{name: ferry keeper, improvements: 0, tags: [long pole]}]
