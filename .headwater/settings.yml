version: 1
inline_stamps: false
rules:
  relation.target.suspect: error
