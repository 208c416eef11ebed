package: starter
version: 1.0.0
contents:
  taxonomy: taxonomy.yml
