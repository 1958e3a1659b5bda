system: overworld
kind: map
name: The Salt Marches
template: true
tags:
  - {name: hidden causeway, uses: 2}
  - {name: curfew, gm: true}
factions: {Saltworks: enemy, Eel Catchers: ally, Abbey: neutral}
