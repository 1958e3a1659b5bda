themes: [{name: ferry, tags: [pole], weaknesses: [old], improve: 1}]
scratched: [pole]
statuses: [bitten-2]
