themes: [{name: ferry, tags: [pole], weaknesses: [old], improve: 2}]
scratched: [pole]
statuses: [bitten-2]
