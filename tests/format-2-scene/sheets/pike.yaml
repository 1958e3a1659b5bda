kind: challenge
name: Pike
template: true
limits: {harm: 3}
threats: [{name: Ripple, consequences: ["It takes a finger ({bitten-2})"]}]
