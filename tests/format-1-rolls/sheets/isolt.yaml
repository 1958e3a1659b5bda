{system: forts, spells: [lull], stats: {wll: 9}, exerted: {wll: 1}}
