version: 1
guards: [reach]
