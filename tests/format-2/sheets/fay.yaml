system: ladder
injuries: 1
