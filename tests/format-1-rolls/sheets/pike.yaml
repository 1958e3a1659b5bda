{kind: challenge, tags: [teeth], limits: {harm: 3}}
