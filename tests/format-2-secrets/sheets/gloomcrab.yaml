kind: challenge
name: Gloomcrab
tags: [pincers]
limits:
  harm: 2
threats:
  - name: Scuttle
    consequences:
      - "It nips ({pinched-1})"
template: true
