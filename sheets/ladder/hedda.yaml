system: ladder
kind: hero
name: Hedda
template: true
class: fighter
injuries: 0
cursed: false
