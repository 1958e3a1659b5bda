kind: challenge
name: Pike 1
limits: {harm: 3}
threats: [{name: Ripple, consequences: ["It takes a finger ({bitten-2})"]}]
statuses: [wounded-1]
