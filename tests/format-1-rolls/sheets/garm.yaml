system: forts
