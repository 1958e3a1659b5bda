kind: challenge
name: Gloomcrab 1
tags: [pincers]
limits:
  harm: 2
threats:
  - name: Scuttle
    consequences:
      - "It nips ({pinched-1})"
