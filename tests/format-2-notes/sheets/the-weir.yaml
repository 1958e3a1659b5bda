kind: scene
name: The Weir
challenges: [eel-king, lock-keeper]
heroes: [ines, piet]
hidden: [lock-keeper]
