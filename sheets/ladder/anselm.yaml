system: ladder
kind: hero
name: Anselm
template: true
class: sage
injuries: 0
cursed: false
