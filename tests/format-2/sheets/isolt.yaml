system: forts
stats: {wll: 9}
exerted: {wll: 1}
