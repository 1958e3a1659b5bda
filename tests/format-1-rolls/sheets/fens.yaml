{system: overworld, factions: {Crown: ally}}
