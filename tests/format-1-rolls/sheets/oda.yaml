themes: [{name: ferry, tags: [pole, rope, lamp], weaknesses: [old], improve: 1}]
statuses: [rested-1, hurt-1]
scratched: [lamp, rope, ferry, pole]
story: [-wet]
