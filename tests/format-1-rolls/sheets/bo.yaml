tags: [oar]
