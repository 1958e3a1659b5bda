{system: ladder, class: rogue}
