kind: challenge
name: Foreman
tags: [cudgel, stolen ledger]
secrets:
  - He sold the lower gallery.
limits:
  harm: 4
  convince: 3
threats:
  - name: Bellow
    consequences:
      - "He shouts you down ({shaken-1})"
hidden:
  - stolen ledger
