system: ladder
enemies: [{name: ogre, power: 7, defeated: true}, {name: newt, power: 2, charge: 1, dumb: true}]
spells: [{name: hush, chorus: 4, seals: 3, woven: 1}]
turn: 3
