kind: hero
name: Pim
tags: [eel spear]
