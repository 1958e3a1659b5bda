{system: overworld, attributes: {deft: 2}, skills: [Athletics], tags: [maps], weaknesses: [debts]}
