kind: challenge
name: Lock Keeper
tags: [iron key]
limits:
  Convince: 3
