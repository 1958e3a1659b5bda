system: ladder
kind: hero
name: Quill
template: true
class: rogue
injuries: 0
cursed: false
