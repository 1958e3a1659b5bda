kind: challenge
name: Pike 2
limits: {harm: 3}
threats: [{name: Ripple, consequences: ["It takes a finger ({bitten-2})"]}]
