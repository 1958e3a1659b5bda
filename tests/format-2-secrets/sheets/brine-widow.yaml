kind: challenge
name: Brine Widow
tags: [crystal claws]
limits:
  harm: 5
  banish: 3
threats:
  - name: Keening
    consequences:
      - "The Brine Widow drags you under ({soaked-2})"
statuses: [wounded-1]
