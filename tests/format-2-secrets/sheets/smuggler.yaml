kind: challenge
name: Smuggler
tags: [false papers]
limits:
  scare: 2
threats:
  - name: Trip
    consequences:
      - "You fall ({prone-1})"
