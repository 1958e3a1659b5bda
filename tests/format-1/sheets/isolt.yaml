system: forts
stats: {con: 9}
exerted: {con: 1}
