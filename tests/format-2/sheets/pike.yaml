limits: {harm: 3}
threats: {Lunge: "Teeth ({bitten-2})"}
statuses: [hurt-1]
