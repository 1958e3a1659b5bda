kind: hero
name: Joren
themes:
  - {name: lamp bearer, tags: [storm lantern, sharp eyes], weaknesses: [jumpy]}
